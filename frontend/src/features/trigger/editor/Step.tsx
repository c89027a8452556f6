import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { flushSync } from "react-dom";
import { cx } from "@/ui/cx";

export interface StepProps {
  number: number;
  title: string;
  /** Makes the step fold, and stands for its content while it is folded. */
  summary?: string;
  /** Starts unfolded, because its content is not at its defaults. */
  unfold?: boolean;
  /** Keeps it unfolded while it has a fault to show. */
  faulty?: boolean;
  children: ReactNode;
}

/** A numbered section of the editor. */
export function Step({ number, title, summary, unfold, faulty, children }: StepProps) {
  const [open, setOpen] = useState(!summary || unfold);
  if (faulty && !open) setOpen(true);
  const heading = (
    <>
      <span
        aria-hidden
        className="grid size-5 place-items-center rounded-full bg-sunken text-muted text-xs dark:bg-selected"
      >
        {number}
      </span>
      {title}
    </>
  );
  const rowClass = "flex w-full items-center gap-2 px-6 py-[13px] font-semibold";
  return (
    <section aria-label={title}>
      {summary ? (
        <h3>
          <button
            type="button"
            aria-expanded={Boolean(open)}
            onClick={({ currentTarget }) => {
              flushSync(() => setOpen(!open));
              currentTarget.closest("section")?.scrollIntoView({ block: "nearest" });
            }}
            className={cx(rowClass, "-outline-offset-2 hover:bg-text/2")}
          >
            {heading} <span className="ml-auto font-normal text-muted">{summary}</span>
            <ChevronRight size={14} className={cx("text-muted transition-transform", open && "rotate-90")} />
          </button>
        </h3>
      ) : (
        <h3 className={rowClass}>{heading}</h3>
      )}
      {open && <div className="-mt-0.75 flex flex-col gap-2.5 pr-6 pb-3.5 pl-13">{children}</div>}
    </section>
  );
}
