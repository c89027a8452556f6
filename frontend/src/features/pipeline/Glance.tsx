import { ChevronRight, Hand, Undo2 } from "lucide-react";
import type { PipelineStep } from "@/api";
import { count } from "@/ui/format";
import { kinds } from "./kinds";

/** A pipeline's steps in a row. */
export function Glance({ steps }: { steps: PipelineStep[] }) {
  return (
    <ol aria-label="Steps" className="flex flex-wrap items-center gap-x-1 gap-y-1.5 text-sm">
      {steps.map(({ name, kind, wait, review }, i) => {
        const { icon: Icon, label } = kinds[kind];
        return (
          <li key={name} className="flex max-w-full items-center gap-1">
            {i > 0 && <ChevronRight size={12} className="shrink-0 text-muted" />}
            <span className="flex h-6 min-w-0 items-center gap-1.5 rounded-control bg-sunken px-2 dark:bg-selected">
              <Icon size={13} role="img" aria-label={label} className="shrink-0 text-muted" />
              <span className="max-w-48 truncate font-medium">{name}</span>
              {wait && (
                <span className="flex shrink-0 items-center gap-1 text-muted">
                  <Hand size={11} /> waits
                </span>
              )}
              {review?.backTo && (
                <span
                  title={`Findings go back to ${review.backTo}, for up to ${count(review.rounds ?? 0, "round")}`}
                  className="flex min-w-0 items-center gap-1 text-muted"
                >
                  <Undo2 size={11} role="img" aria-label="back to" className="shrink-0" />
                  <span className="max-w-28 truncate">{review.backTo}</span> ×{review.rounds}
                </span>
              )}
            </span>
          </li>
        );
      })}
    </ol>
  );
}
