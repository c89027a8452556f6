import type { ReactNode } from "react";
import type { PipelineStep } from "@/api";
import { Notice } from "@/ui/States";
import { Revealed } from "@/ui/text/Revealed";

/** The commands of an imported pipeline, as they would run. */
export function Commands({ steps, action }: { steps: PipelineStep[]; action?: ReactNode }) {
  return (
    <div className="flex flex-col gap-1.5">
      <Notice action={action}>This pipeline was imported. It does not run until you approve its commands.</Notice>
      <dl className="grid grid-cols-[fit-content(12rem)_1fr] gap-x-4 gap-y-1 rounded-lg bg-sunken px-3 py-2 text-sm empty:hidden">
        {steps.map(
          ({ name, command }, i) =>
            command && (
              <div key={i} className="contents">
                <dt className="truncate text-muted">{name}</dt>
                <dd className="mono wrap-anywhere whitespace-pre-wrap">
                  <Revealed text={command} />
                </dd>
              </div>
            ),
        )}
      </dl>
    </div>
  );
}
