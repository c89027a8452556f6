import { useMemo } from "react";
import { cx } from "../cx";
import { count } from "../format";
import { ScrollBox } from "../ScrollBox";
import { countLines, pieces } from "./pieces";
import { Revealed } from "./Revealed";

interface LongTextProps {
  label: string;
  text: string;
  /** For text that the user is asked to allow: names hidden characters, and says how much there is to read. */
  exact?: boolean;
  className?: string;
}

/** Plain text of any size, in a box of bounded height. */
export function LongText({ label, text, exact, className }: LongTextProps) {
  const parts = useMemo(() => pieces(text), [text]);
  const lines = useMemo(() => (exact ? countLines(text) : 0), [text, exact]);
  return (
    <div className="min-w-0">
      <ScrollBox
        label={label}
        items={parts}
        few={8}
        className={cx("mono max-h-80 rounded-control bg-sunken px-2.5 py-2", className)}
      >
        {(part, index) => (
          <div key={index} className={cx("wrap-anywhere", exact ? "whitespace-break-spaces" : "whitespace-pre-wrap")}>
            {exact ? <Revealed text={part} /> : part}
          </div>
        )}
      </ScrollBox>
      {exact && (lines > 8 || text.length > 400) && (
        <p className="mt-1 text-muted text-sm">
          {count(lines, "line")}, {count(text.length, "character")} in all
        </p>
      )}
    </div>
  );
}
