import { ChevronRight } from "lucide-react";
import { useSyncExternalStore } from "react";
import type { PipelinePass, RunDetail, SessionDetail } from "@/api";
import { onTick } from "@/ui/Ago";
import { StepMenu } from "./controls";
import { roundsOf, took } from "./passes";
import { StepLink } from "./StepLink";

/** A run's steps in order, each with its state, its rounds and how long it took. */
export function Timeline({ session, run }: { session: SessionDetail; run?: RunDetail }) {
  const { progress } = session;
  if (!progress) return null;
  return (
    <nav aria-label="Timeline" className="@container flex shrink-0 items-start gap-2 border-b py-1.5 pr-4 pl-3">
      <ol className="flex max-h-21 min-w-0 flex-1 flex-wrap items-center overflow-y-auto">
        {progress.steps.map((step, index) => (
          <li key={step.name} className="flex max-w-64 items-center">
            {index > 0 && <ChevronRight size={12} className="@max-3xl:hidden shrink-0 text-line-strong" />}
            <StepLink session={session} step={step} iconSize={14} className="h-7 gap-1.5 px-2 font-medium">
              {run && <Spent session={session} rounds={roundsOf(run, index)} />}
            </StepLink>
          </li>
        ))}
      </ol>
      {run && !session.archivedAt && <StepMenu run={run} />}
    </nav>
  );
}

function Spent({ session: { state, activeAt }, rounds }: { session: SessionDetail; rounds: PipelinePass[] }) {
  const ticking = state === "starting" || state === "working";
  const time = useSyncExternalStore(onTick, () => took(rounds, ticking ? Date.now() : Date.parse(activeAt)));
  return (
    <span className="shrink-0 font-normal text-muted text-sm tabular-nums empty:hidden">
      {rounds.length > 1 && (
        <>
          <span className="@max-3xl:sr-only">{rounds.length} rounds</span>
          <span aria-hidden className="@3xl:hidden">
            ×{rounds.length}
          </span>
          {time && " · "}
        </>
      )}
      {time}
    </span>
  );
}
