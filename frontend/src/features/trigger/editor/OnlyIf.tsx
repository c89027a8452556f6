import { Plus, Trash2 } from "lucide-react";
import { useRef } from "react";
import { flushSync } from "react-dom";
import { type Condition, eventFields, type SourceKind } from "@/api";
import { ResourceInput } from "@/features/macro/editor/inputs";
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
  const add = (blank: Condition) => show([...value, blank], "section:last-of-type input");
  return (
    <div ref={box} className="flex flex-col gap-2">
      {value.map((condition, i) => {
        const at = `onlyIf[${i}]`;
        const set = (change: Partial<Condition>) => onChange(value.with(i, { ...condition, ...change }));
        const asksResource = condition.server !== undefined;
        const [cause, ...caret] = errorAt(`${at}.expression`)?.split("\n") ?? [];
        return (
          <section key={i} aria-label={`Condition ${i + 1}`} className="flex flex-col gap-1.5">
            {asksResource && (
              <div className="flex items-center gap-2">
                <ResourceInput at={at} value={condition} invalid={Boolean(errorAt(`${at}.resource`))} onChange={set} />
                <span className="w-7 text-muted">says</span>
              </div>
            )}
            <div className="flex items-center gap-3">
              <Input
                aria-label="Expression"
                aria-invalid={Boolean(cause)}
                name={`${at}.expression`}
                className="mono flex-1"
                placeholder={asksResource ? 'json.state == "open"' : 'event.title contains "crash"'}
                value={condition.expression}
                onChange={({ target }) => set({ expression: target.value })}
              />
              <IconButton
                icon={Trash2}
                label="Remove condition"
                onClick={() => show(value.toSpliced(i, 1), "fieldset button")}
              />
            </div>
            <FieldError error={cause ?? errorAt(`${at}.server`) ?? errorAt(`${at}.resource`)} />
            {caret.length > 0 && <pre className="mono overflow-hidden text-red">{caret.join("\n")}</pre>}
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
