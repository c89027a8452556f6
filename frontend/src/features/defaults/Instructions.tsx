import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Field, Textarea } from "@/ui/Field";

/** Advice for the system prompt. It is saved when the focus leaves it, and Escape takes back what was typed. */
export function Instructions({ value, save }: { value: string; save: (text: string) => Promise<unknown> }) {
  const [typed, setTyped] = useState<string>();
  const saving = useMutation({
    mutationFn: save,
    onSuccess: (_, saved) => setTyped((now) => (now === saved ? undefined : now)),
  });
  function type(text: string | undefined) {
    setTyped(text);
    saving.reset();
  }
  return (
    <Field
      className="px-4 py-2.5"
      label="Instructions"
      hint={
        <>
          Advice for new sessions. It changes no agent, model or permission, and yours wins over a project’s.{" "}
          <span role="status" className="text-green">
            {saving.isSuccess && "Saved."}
          </span>
        </>
      }
      error={saving.error?.message}
    >
      <Textarea
        rows={3}
        placeholder="Such as: Always reply in bullet points"
        value={typed ?? value}
        onChange={(event) => type(event.target.value)}
        onBlur={() => typed !== undefined && saving.isIdle && saving.mutate(typed)}
        onKeyDown={({ key }) => key === "Escape" && type(undefined)}
      />
    </Field>
  );
}
