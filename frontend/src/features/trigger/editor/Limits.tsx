import { type Budget, type TriggerDraft, triggerLimits } from "@/api";
import { Field, Input } from "@/ui/Field";
import { exactDollars } from "@/ui/format";
import { startsOf } from "../starts";
import { spends } from "./draft";
import { NumberInput } from "./NumberInput";

interface LimitsProps {
  draft: TriggerDraft;
  inFolder: boolean;
  onChange: (change: Partial<TriggerDraft>) => void;
  errorAt: (field: string) => string | undefined;
}

const counted = {
  session: "A session counts while it works or waits for you.",
  pipeline: "A run counts while a step works or it waits for you.",
  macro: "A run counts until it ends, and so does a session that it starts.",
  job: undefined,
};

const caps: { part: keyof Budget; label: string; says: (n: number) => string }[] = [
  { part: "sessionUsd", label: "Dollars a session", says: (n) => `${exactDollars(n)} a session` },
  { part: "sessionMinutes", label: "Minutes a session", says: (n) => `${n} min a session` },
  { part: "dayUsd", label: "Dollars a day", says: (n) => `${exactDollars(n)} a day` },
];

/** The caps that are set, in words. */
export const describeBudget = (budget: Budget = {}) =>
  caps.flatMap(({ part, says }) => (budget[part] ? [says(budget[part])] : []));

export function Limits({ draft, inFolder, onChange, errorAt }: LimitsProps) {
  const starts = startsOf(draft);
  const input = (name: "atOnce" | "mayWait", min: number, max: number) => (
    <NumberInput name={name} min={min} max={max} value={draft[name]} onChange={(n) => onChange({ [name]: n })} />
  );
  return (
    <>
      <div className="grid grid-cols-2 gap-6">
        <Field
          label={starts === "session" ? "Sessions at a time" : "Runs at a time"}
          hint={inFolder ? "In the project folder, only one runs at a time." : counted[starts]}
          error={errorAt("atOnce")}
        >
          {input("atOnce", 1, triggerLimits.mostAtOnce)}
        </Field>
        <Field label="Events that may wait" hint="Past that, events are skipped." error={errorAt("mayWait")}>
          {input("mayWait", 0, triggerLimits.mostMayWait)}
        </Field>
      </div>
      {spends(draft) && (
        <fieldset aria-label="Budget" className="grid grid-cols-3 gap-x-6 gap-y-1">
          {caps.map(({ part, label }) => (
            <Field key={part} label={label} error={errorAt(`budget.${part}`)}>
              <Input
                type="number"
                step="any"
                min={0}
                name={`budget.${part}`}
                placeholder="No cap"
                className="w-28"
                defaultValue={draft.budget?.[part]}
                onChange={({ target }) => {
                  const n = Number(target.value);
                  onChange({
                    budget: { ...draft.budget, [part]: (part === "sessionMinutes" ? Math.ceil(n) : n) || undefined },
                  });
                }}
              />
            </Field>
          ))}
          <p className="col-span-3 text-muted text-sm">
            A session stops at its cap, and past the day’s cap new ones wait. Spend is the agent’s estimate, not your
            bill.
          </p>
        </fieldset>
      )}
    </>
  );
}
