import { useState } from "react";
import { Chevron } from "@/ui/Chevron";
import { cx } from "@/ui/cx";
import { type Json, type Path, pathText } from "./paths";

interface TreeProps {
  value: Json;
  path?: Path;
  /** Without it the keys are only text. */
  onPick?: (path: Path, value: Json) => void;
}

const page = 50;

/** The keys of an object or a list. Only what is unfolded is drawn, so a large value costs little. */
export function JsonTree({ value, path = [], onPick }: TreeProps) {
  const [shown, setShown] = useState(page);
  const entries: [string | number, Json][] = Array.isArray(value) ? [...value.entries()] : Object.entries(value ?? {});
  return (
    <ul className={cx(path.length > 0 && "pl-4")}>
      {entries.slice(0, shown).map(([key, child]) => (
        <Branch key={key} value={child} path={[...path, key]} onPick={onPick} />
      ))}
      {entries.length > shown && (
        <li className="pl-5">
          <button type="button" className="text-violet hover:underline" onClick={() => setShown(shown + 4 * page)}>
            Show more of {entries.length}
          </button>
        </li>
      )}
    </ul>
  );
}

function Branch({ value, path, onPick }: TreeProps & { path: Path }) {
  const [open, setOpen] = useState(path.length === 1);
  const size = typeof value === "object" && value !== null ? Object.keys(value).length : 0;
  const summary = Array.isArray(value) ? `[${size}]` : `{${size}}`;
  return (
    <li>
      <div className="flex h-5.5 items-center gap-1">
        {size > 0 ? (
          <button
            type="button"
            aria-label={`Contents of ${pathText(path)}`}
            aria-expanded={open}
            className="grid size-4 shrink-0 place-items-center rounded"
            onClick={() => setOpen(!open)}
          >
            <Chevron open={open} />
          </button>
        ) : (
          <span className="w-4 shrink-0" />
        )}
        {onPick ? (
          <button
            type="button"
            title={`Put ${pathText(path)} in the expression`}
            className="max-w-1/2 shrink-0 truncate rounded px-1 text-violet hover:bg-violet-soft"
            onClick={() => onPick(path, value)}
          >
            {path.at(-1) === "" ? '""' : path.at(-1)}
          </button>
        ) : (
          <span className="max-w-1/2 shrink-0 truncate px-1">{path.at(-1)}</span>
        )}
        <span className={cx("truncate", (size > 0 || !onPick) && "text-muted")}>
          {size > 0 ? summary : JSON.stringify(value).slice(0, 300)}
        </span>
      </div>
      {open && size > 0 && <JsonTree value={value} path={path} onPick={onPick} />}
    </li>
  );
}
