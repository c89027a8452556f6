import { Circle, CircleCheck, CircleDot, CircleSlash, CircleStop, CircleX, type LucideIcon } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent } from "react";
import type { Session, SessionState, StepProgress, StepState } from "@/api";
import { cx } from "@/ui/cx";
import { href, Link, type Route } from "@/ui/router";

type Look = [icon: LucideIcon, colour: string, word: string];

const settled: Record<Exclude<StepState, "current">, Look> = {
  pending: [Circle, "text-line-strong", "to come"],
  passed: [CircleCheck, "text-green", "passed"],
  failed: [CircleX, "text-red", "failed"],
  skipped: [CircleSlash, "text-muted", "skipped"],
};

const working: Look = [CircleDot, "text-blue", "working"];
const current: Record<SessionState, Look> = {
  queued: [CircleDot, "text-muted", "queued"],
  starting: working,
  working,
  "needs-you": [CircleDot, "text-amber", "needs you"],
  finished: settled.passed,
  failed: settled.failed,
  stopped: [CircleStop, "text-muted", "stopped"],
};

const again = new EventTarget();

/** Calls `go` when a step's link is pressed while the address is already its own, which the router cannot see. */
export function useStepAgain(go: () => void) {
  const listener = useEffectEvent(go);
  useEffect(() => {
    const heard = () => listener();
    again.addEventListener("press", heard);
    return () => again.removeEventListener("press", heard);
  }, []);
}

interface StepLinkProps {
  session: Session;
  step: StepProgress;
  iconSize: number;
  className: string;
  children?: ReactNode;
}

/** A step's state and name. Once the step has begun, it opens its part of the conversation. */
export function StepLink({ session, step: { name, state, seq }, iconSize, className, children }: StepLinkProps) {
  const [Icon, colour, word] = state === "current" ? current[session.state] : settled[state];
  const look = cx("flex min-w-0 items-center rounded-control", state !== "current" && "text-muted", className);
  const content = (
    <>
      <Icon size={iconSize} className={cx("shrink-0", colour)} />
      <span className="truncate">{name}</span>
      <span className="sr-only">{`: ${word}`}</span>
      {children}
    </>
  );
  if (!seq) return <span className={cx(look, "relative")}>{content}</span>;
  const to: Route = { page: "session", id: session.id, seq };
  return (
    <Link
      to={to}
      title={`${name}: ${word}`}
      aria-current={state === "current" ? "step" : undefined}
      onClick={() => location.hash === href(to) && again.dispatchEvent(new Event("press"))}
      className={cx(look, "-outline-offset-2 relative hover:bg-selected/60")}
    >
      {content}
    </Link>
  );
}
