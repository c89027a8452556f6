import type { MCPFilter } from "@/api";
import { ResourcePicker } from "@/features/server/ResourcePicker";
import { FieldError } from "@/ui/Field";
import { NumberInput } from "../../editor/NumberInput";
import type { SectionProps } from "../source";
import { blank } from "./blank";

const fields = { server: "filter.mcp.server", resource: "filter.mcp.resource", expression: "filter.mcp.expression" };
const every = "filter.mcp.everySeconds";

export function Section({ filter: { mcp = blank }, onChange, errorAt }: SectionProps) {
  const set = (change: Partial<MCPFilter>) => onChange({ kind: "mcp", mcp: { ...mcp, ...change } });
  return (
    <>
      <ResourcePicker patterns value={mcp} onChange={set} fields={fields} errorAt={errorAt} />
      <div className="flex flex-col gap-1.5 pl-19 text-muted text-sm">
        <p>
          {mcp.expression.trim()
            ? "It runs when the filter turns true, and again only after it has been false."
            : "Without a filter, it runs on every change."}
        </p>
        <div className="flex items-center gap-2">
          If the server does not push changes, read every
          <NumberInput
            aria-label="Seconds between reads"
            name={every}
            placeholder="60"
            aria-invalid={Boolean(errorAt(every))}
            value={mcp.everySeconds}
            onChange={(seconds) => set({ everySeconds: seconds || undefined })}
          />
          seconds.
        </div>
        <FieldError error={errorAt(every)} />
      </div>
    </>
  );
}
