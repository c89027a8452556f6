import { Zap } from "lucide-react";
import type { Session, SessionState } from "@/api";
import { cx } from "./cx";
import { Pill, type Tone } from "./Pill";

/** The word and the colour of each state. */
const sessionStates: Record<SessionState, { label: string; tone: Tone; dot: string }> = {
  queued: { label: "Queued", tone: "neutral", dot: "border border-muted" },
  starting: { label: "Starting", tone: "blue", dot: "bg-blue" },
  working: { label: "Working", tone: "blue", dot: "bg-blue" },
  "needs-you": { label: "Needs you", tone: "amber", dot: "bg-amber" },
  finished: { label: "Finished", tone: "green", dot: "bg-green" },
  failed: { label: "Failed", tone: "red", dot: "bg-red" },
  stopped: { label: "Stopped", tone: "neutral", dot: "bg-line-strong" },
};

/** Such as "Working · editing order.go". */
export function stateLine({ state, detail }: Session): string {
  return [sessionStates[state].label, detail].filter(Boolean).join(" · ");
}

/** Such as "Validate · 3 of 4", for a run. */
export function stepLine({ progress }: Session): string | undefined {
  return progress && `${progress.steps[progress.current]?.name} · ${progress.current + 1} of ${progress.steps.length}`;
}

export function StatePill({ state }: { state: SessionState }) {
  return <Pill tone={sessionStates[state].tone}>{sessionStates[state].label}</Pill>;
}

/** A finished session is green only when it left something to look at. */
export function StateDot({ session: { state, detail } }: { session: Session }) {
  const nothingLeft = state === "finished" && (detail === "" || detail === "no changes");
  return (
    <span className={cx("size-[7px] shrink-0 rounded-full", sessionStates[nothingLeft ? "stopped" : state].dot)} />
  );
}

/** Marks the work of a trigger. */
export function Bolt({ size = 11 }: { size?: number }) {
  return <Zap size={size} role="img" aria-label="Trigger" className="shrink-0 fill-current text-violet" />;
}
