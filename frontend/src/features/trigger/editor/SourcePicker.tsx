import type { SourceKind } from "@/api";
import { coveringInputClass } from "@/ui/Segmented";
import { sourceKinds, sources } from "../sources";

export function SourcePicker({ value, onChange }: { value: SourceKind; onChange: (kind: SourceKind) => void }) {
  return (
    <div role="radiogroup" aria-label="Source" className="grid grid-cols-2 gap-2">
      {sourceKinds.map((kind) => {
        const { icon: Icon, label } = sources[kind];
        return (
          <label
            key={kind}
            className="relative flex h-9.5 items-center gap-2 rounded-lg border px-2.5 font-medium hover:border-line-strong has-checked:border-violet has-checked:bg-violet-soft"
          >
            <input
              type="radio"
              name="filter.kind"
              checked={kind === value}
              onChange={() => onChange(kind)}
              className={coveringInputClass}
            />
            <Icon size={15} className={kind === value ? "text-violet" : "text-muted"} />
            {label}
          </label>
        );
      })}
    </div>
  );
}
