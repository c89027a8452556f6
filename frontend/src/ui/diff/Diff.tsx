import { cx } from "../cx";
import { ScrollBox } from "../ScrollBox";
import { LongText } from "../text/LongText";
import { Revealed } from "../text/Revealed";
import type { DiffLine } from "./lines";

const looks = {
  same: { sign: " ", tint: "" },
  added: { sign: "+", tint: "bg-green-soft" },
  removed: { sign: "-", tint: "bg-red-soft" },
};
const fewLines = 200;
const longLine = 2000;

interface DiffProps {
  label: string;
  lines: DiffLine[];
  className?: string;
}

/** A unified diff whose lines wrap, with hidden characters named. A long one scrolls by itself. */
export function Diff({ label, lines, className }: DiffProps) {
  const digits = String(lines.findLast((line) => line.number)?.number ?? "").length;
  return (
    <ScrollBox
      label={label}
      items={lines}
      few={fewLines}
      className={cx("mono [tab-size:2] *:leading-4.75", className ?? (lines.length > fewLines && "max-h-[70vh]"))}
    >
      {({ kind, text, number }, index) =>
        kind === "gap" || kind === "note" ? (
          <div key={index} className="truncate bg-sunken px-3 text-muted">
            {kind === "gap" ? `⋯ ${text}` : text}
          </div>
        ) : (
          <div key={index} className={cx("flex px-3", looks[kind].tint)}>
            {digits > 0 && (
              <span className="mr-2 shrink-0 select-none text-right text-muted" style={{ minWidth: `${digits}ch` }}>
                {number}
              </span>
            )}
            <span className="w-[2ch] shrink-0 select-none whitespace-pre">{looks[kind].sign}</span>
            <div className="wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap">
              {text.length > longLine ? <LongText exact label="A long line" text={text} /> : <Revealed text={text} />}
            </div>
          </div>
        )
      }
    </ScrollBox>
  );
}

/** Such as "+2 −2". */
export function Tally({ added, removed }: { added: number; removed: number }) {
  return (
    <span className="shrink-0 whitespace-nowrap text-sm">
      {added > 0 && <span className="text-green">+{added}</span>}{" "}
      {removed > 0 && <span className="text-red">−{removed}</span>}
    </span>
  );
}
