import type { Project, SourceKind } from "@/api";
import { cx } from "@/ui/cx";
import { coveringInputClass } from "@/ui/Segmented";
import { sourceKinds, sources } from "../sources";
import { fits } from "../starters";

interface SourcePickerProps {
  value: SourceKind;
  project?: Project;
  /** Only a macro can do without a source. */
  macro: boolean;
  onChange: (kind: SourceKind) => void;
}

export function SourcePicker({ value, project, macro, onChange }: SourcePickerProps) {
  return (
    <div role="radiogroup" aria-label="Source" className="grid grid-cols-3 gap-2">
      {sourceKinds
        .filter((kind) => macro || kind !== "hand")
        .map((kind) => {
          const { icon: Icon, label } = sources[kind];
          return (
            <label
              key={kind}
              className={cx(
                "relative flex h-9.5 items-center gap-1.5 whitespace-nowrap rounded-lg border px-2 font-medium hover:border-line-strong has-checked:border-violet has-checked:bg-violet-soft has-disabled:pointer-events-none has-disabled:opacity-50",
                kind === "hand" && "col-span-3",
              )}
            >
              <input
                type="radio"
                name="filter.kind"
                checked={kind === value}
                disabled={kind !== value && !fits({ kind }, project ?? { repo: "" })}
                onChange={() => onChange(kind)}
                className={coveringInputClass}
              />
              <Icon size={15} className={cx("shrink-0", kind === value ? "text-violet" : "text-muted")} />
              {label}
              {kind === "hand" && (
                <span aria-hidden className="ml-auto font-normal text-muted text-sm">
                  Any macro can also be run by hand
                </span>
              )}
            </label>
          );
        })}
    </div>
  );
}
