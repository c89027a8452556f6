import { useEffect, useId, useRef, useState } from "react";
import { useOp } from "@/api";
import { FieldError, Input } from "@/ui/Field";
import { Pill } from "@/ui/Pill";
import { ExpressionFault } from "./ExpressionFault";
import { type Json, type Path, testOf, withTest } from "./paths";
import { ResourceList } from "./ResourceList";
import { ResourcePreview } from "./ResourcePreview";
import { ServerPicker } from "./ServerPicker";

export interface PickedResource {
  server: string;
  resource: string;
  /** Left out, there is no expression to write. */
  expression?: string;
}

export interface ResourcePickerProps {
  value: PickedResource;
  onChange: (value: PickedResource) => void;
  /** Lets the resource be a pattern. */
  patterns?: boolean;
  /** What the expression is called. */
  expressionLabel?: string;
  /** What faults call each input. */
  fields: Record<keyof PickedResource, string>;
  errorAt: (field: string) => string | undefined;
}

/** Follows a text once it has stopped changing for a moment. */
function useSettled(text: string) {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(setSettled, 200, text);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

/** A server, one of its resources with what it holds now, and an expression over that with what it says now. */
export function ResourcePicker(props: ResourcePickerProps) {
  const { value, onChange, patterns, expressionLabel = "Filter", fields, errorAt } = props;
  const { server } = value;
  const set = (change: Partial<PickedResource>) => onChange({ ...value, ...change });
  const id = useId();
  const expressionInput = useRef<HTMLInputElement>(null);
  const [uri, setUri] = useState("");
  const resource = useSettled(value.resource.trim());
  // An Only if may name the event, which there is none of yet.
  const expression = useSettled(!patterns && /\bevent\b/.test(value.expression ?? "") ? "" : (value.expression ?? ""));
  // An address with a {{field}} in it is known only when the step runs.
  const readable = Boolean(server && resource) && !resource.includes("{{");
  const preview = useOp(
    "servers.preview",
    { server, resource, uri, expression },
    { enabled: readable, keepPrevious: true, staleTime: 0 },
  );
  const now = readable && !preview.error ? preview.data : undefined;
  const expressionFault = now?.unknown || errorAt(fields.expression);

  function pick(path: Path, held: Json) {
    set({ expression: withTest(value.expression ?? "", testOf(path, held)) });
    expressionInput.current?.focus();
  }

  return (
    <div className="grid grid-cols-[76px_minmax(0,1fr)] gap-y-2.5">
      <span className="text-muted leading-7">Server</span>
      <div>
        <ServerPicker value={server} onChange={(name) => set({ server: name })} />
        <FieldError error={errorAt(fields.server)} />
      </div>
      <label htmlFor={`${id}-resource`} className="text-muted leading-7">
        Resource
      </label>
      <div className="flex flex-col gap-1.5">
        <Input
          id={`${id}-resource`}
          name={fields.resource}
          className="mono"
          placeholder={patterns ? "An address, or a pattern such as github://repos/acme/*/pulls/*" : "An address"}
          aria-invalid={Boolean(errorAt(fields.resource))}
          value={value.resource}
          onChange={(event) => set({ resource: event.target.value })}
        />
        <FieldError error={errorAt(fields.resource)} />
        {server && (
          <ResourceList
            server={server}
            typed={value.resource}
            patterns={patterns}
            onPick={(address) => set({ resource: address })}
          />
        )}
        {readable && (
          <ResourcePreview
            query={preview}
            pattern={resource.includes("*")}
            onShow={setUri}
            onPick={value.expression === undefined ? undefined : pick}
          />
        )}
      </div>
      {value.expression !== undefined && (
        <>
          <label htmlFor={`${id}-expression`} className="text-muted leading-7">
            {expressionLabel}
          </label>
          <div className="flex flex-col gap-1">
            <div className="flex items-center gap-2">
              <Input
                ref={expressionInput}
                id={`${id}-expression`}
                name={fields.expression}
                className="mono flex-1"
                placeholder='Such as json.state == "failed"'
                aria-invalid={Boolean(expressionFault)}
                value={value.expression}
                onChange={(event) => set({ expression: event.target.value })}
              />
              <span role="status" className="flex empty:hidden">
                {now && expression.trim() && (
                  <Pill tone={now.says ? "green" : now.says === false ? "neutral" : "amber"}>
                    Right now: {String(now.says ?? "unknown")}
                  </Pill>
                )}
              </span>
            </div>
            <ExpressionFault message={expressionFault} />
          </div>
        </>
      )}
    </div>
  );
}
