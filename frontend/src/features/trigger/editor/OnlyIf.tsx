import { Plus, Trash2 } from "lucide-react";
import { useRef } from "react";
import { flushSync } from "react-dom";
import { type Condition, eventFields, type SourceKind } from "@/api";
import { ExpressionFault } from "@/features/server/ExpressionFault";
import { ResourcePicker } from "@/features/server/ResourcePicker";
import { Button, IconButton } from "@/ui/Button";
import { FieldError, Input } from "@/ui/Field";

interface OnlyIfProps {
  value: Condition[];
  source: SourceKind;
  onChange: (value: Condition[]) => void;
  errorAt: (field: string) => string | undefined;
}

/** Conditions that must all hold for an event to start anything. */
export function OnlyIf({ value, source, onChange, errorAt }: OnlyIfProps) {
  const box = useRef<HTMLDivElement>(null);
  function show(next: Condition[], focusOn: string) {
    flushSync(() => onChange(next));
    box.current?.querySelector<HTMLElement>(focusOn)?.focus();
  }
  const add = (blank: Condition) => show([...value, blank], ":scope > section:last-of-type input");
  return (
    <div ref={box} className="flex flex-col gap-2">
      {value.map((condition, i) => {
        const at = `onlyIf[${i}]`;
        const set = (change: Partial<Condition>) => onChange(value.with(i, { ...condition, ...change }));
        const { server, resource = "", expression } = condition;
        const fields = { server: `${at}.server`, resource: `${at}.resource`, expression: `${at}.expression` };
        return (
          <section
            key={i}
            aria-label={`Condition ${i + 1}`}
            className="flex items-start gap-2 rounded-lg border py-2.5 pr-2 pl-3"
          >
            <div className="flex min-w-0 flex-1 flex-col gap-1">
              {server === undefined ? (
                <>
                  <Input
                    aria-label="Expression"
                    aria-invalid={Boolean(errorAt(fields.expression))}
                    name={fields.expression}
                    className="mono"
                    placeholder='Such as event.title contains "crash"'
                    value={expression}
                    onChange={({ target }) => set({ expression: target.value })}
                  />
                  <ExpressionFault message={errorAt(fields.expression)} />
                </>
              ) : (
                <ResourcePicker
                  value={{ server, resource, expression }}
                  onChange={set}
                  expressionLabel="Says"
                  fields={fields}
                  errorAt={errorAt}
                />
              )}
            </div>
            <IconButton
              icon={Trash2}
              label="Remove condition"
              className="mt-0.5"
              onClick={() => show(value.toSpliced(i, 1), ":scope > fieldset button")}
            />
          </section>
        );
      })}
      <fieldset aria-label="Add a condition" className="flex gap-2">
        <Button size="sm" icon={Plus} onClick={() => add({ expression: "" })}>
          An expression over the event
        </Button>
        <Button size="sm" icon={Plus} onClick={() => add({ server: "", resource: "", expression: "" })}>
          An MCP resource says
        </Button>
      </fieldset>
      <FieldError error={errorAt("onlyIf")} />
      <p className="text-muted text-sm">
        All must hold, or the event is skipped with the reason. An expression can use{" "}
        {eventFields[source].map((field) => `event.${field}`).join(", ")}, and the content as text or json.
      </p>
    </div>
  );
}
