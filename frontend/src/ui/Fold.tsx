import type { ReactNode } from "react";
import { Chevron } from "./Chevron";
import { cx } from "./cx";

interface FoldProps {
  summary: ReactNode;
  open?: boolean;
  className?: string;
  children: ReactNode;
}

/** A quiet line that opens what few people need. */
export function Fold({ summary, open, className, children }: FoldProps) {
  return (
    <details open={open} className={cx("group/fold", className)}>
      <summary className="flex w-fit max-w-full cursor-default items-center gap-1 rounded text-muted hover:text-text [&::-webkit-details-marker]:hidden">
        <Chevron open={false} className="group-open/fold:rotate-90" />
        <span className="truncate">{summary}</span>
      </summary>
      {children}
    </details>
  );
}
