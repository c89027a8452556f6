import { useMutation } from "@tanstack/react-query";
import { Check } from "lucide-react";
import { useState } from "react";
import { Field, Input } from "./Field";

interface SavedFieldProps {
  label: string;
  hint?: string;
  value: string;
  save: (text: string) => Promise<unknown>;
  placeholder?: string;
  /** Makes it a short box for a number, with this word after it. */
  unit?: string;
  mono?: boolean;
}

/** A row of settings that saves on Return or when the focus leaves it. Escape takes back what was typed. */
export function SavedField({ label, hint, value, save, placeholder, unit, mono }: SavedFieldProps) {
  const [typed, setTyped] = useState<string>();
  // One scope, so that a save which reads the other settings sees those saved just before it.
  const saving = useMutation({
    scope: { id: "settings" },
    mutationFn: save,
    onSuccess: (_, saved) => setTyped((now) => (now === saved ? undefined : now)),
  });

  function type(text: string | undefined) {
    setTyped(text);
    saving.reset();
  }
  function commit() {
    if (typed !== undefined && saving.isIdle) saving.mutate(typed);
  }

  return (
    <Field row label={label} hint={hint} error={saving.error?.message}>
      <div className="flex shrink-0 items-center gap-2">
        <span role="status" className="w-3.5 text-green">
          {saving.isSuccess && <Check size={14} role="img" aria-label={`${label} saved`} />}
        </span>
        <Input
          value={typed ?? value}
          placeholder={placeholder}
          inputMode={unit ? "numeric" : undefined}
          className={unit ? "w-20 tabular-nums" : mono ? "mono w-72" : "w-72"}
          onChange={(event) => type(event.target.value)}
          onBlur={commit}
          onKeyDown={({ key }) => {
            if (key === "Enter") commit();
            if (key === "Escape") type(undefined);
          }}
        />
        {unit && <span className="w-14 text-muted">{unit}</span>}
      </div>
    </Field>
  );
}
