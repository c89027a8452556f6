import { type TriggerDraft, triggerLimits } from "@/api";
import { Field } from "@/ui/Field";
import { NumberInput } from "./NumberInput";

type Numbers = Pick<TriggerDraft, "atOnce" | "mayWait">;

interface LimitsProps {
  draft: TriggerDraft;
  inFolder: boolean;
  onChange: (change: Partial<Numbers>) => void;
  errorAt: (field: string) => string | undefined;
}

export function Limits({ draft, inFolder, onChange, errorAt }: LimitsProps) {
  const input = (name: keyof Numbers, min: number, max: number) => (
    <NumberInput name={name} min={min} max={max} value={draft[name]} onChange={(n) => onChange({ [name]: n })} />
  );
  return (
    <div className="grid grid-cols-2 gap-6">
      <Field
        label={draft.runs ? "Runs at a time" : "Sessions at a time"}
        hint={
          inFolder
            ? "In the project folder, only one runs at a time."
            : draft.runs
              ? "A run counts while a step works or it waits for you."
              : "A session counts while it works or waits for you."
        }
        error={errorAt("atOnce")}
      >
        {input("atOnce", 1, triggerLimits.mostAtOnce)}
      </Field>
      <Field label="Events that may wait" hint="Past that, events are skipped." error={errorAt("mayWait")}>
        {input("mayWait", 0, triggerLimits.mostMayWait)}
      </Field>
    </div>
  );
}
