import type { Project, SourceKind } from "@/api";
import { coveringInputClass } from "@/ui/Segmented";
import { sourceKinds, sources } from "../sources";
import { fits } from "../starters";

interface SourcePickerProps {
  value: SourceKind;
  project: Project;
  onChange: (kind: SourceKind) => void;
}

export function SourcePicker({ value, project, onChange }: SourcePickerProps) {
  return (
    <div role="radiogroup" aria-label="Source" className="grid grid-cols-3 gap-2">
      {sourceKinds.map((kind) => {
        const { icon: Icon, label } = sources[kind];
        return (
          <label
            key={kind}
            className="relative flex h-9.5 items-center gap-2 rounded-lg border px-2.5 font-medium hover:border-line-strong has-checked:border-violet has-checked:bg-violet-soft has-disabled:pointer-events-none has-disabled:opacity-50"
          >
            <input
              type="radio"
              name="filter.kind"
              checked={kind === value}
              disabled={kind !== value && !fits({ kind }, project)}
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
