import { type TriggerDraft, triggerLimits } from "@/api";
import { Field, Input } from "@/ui/Field";

type Numbers = Pick<TriggerDraft, "atOnce" | "mayWait">;

interface LimitsProps {
  draft: Numbers;
  inFolder: boolean;
  onChange: (change: Partial<Numbers>) => void;
  errorAt: (field: string) => string | undefined;
}

export function Limits({ draft, inFolder, onChange, errorAt }: LimitsProps) {
  const input = (name: keyof Numbers, min: number, max: number) => (
    <Input
      type="number"
      name={name}
      min={min}
      max={max}
      className="w-20"
      defaultValue={draft[name]}
      onChange={(event) => onChange({ [name]: Math.trunc(Number(event.target.value)) })}
    />
  );
  return (
    <div className="grid grid-cols-2 gap-6">
      <Field
        label="Sessions at a time"
        hint={
          inFolder
            ? "In the project folder, only one runs at a time."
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
