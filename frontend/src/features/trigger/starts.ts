import type { StartKind, Trigger, TriggerDraft, TriggerEvent } from "@/api";
import type { Route } from "@/ui/route";

/** What a trigger's events set going. In the editor, a macro may not have a step yet. */
export function startsOf({ steps, job, runs }: Pick<TriggerDraft, "steps" | "job" | "runs">): StartKind {
  return steps ? "macro" : job ? "job" : runs ? "pipeline" : "session";
}

/** Whether it starts an agent in a workspace of Switchboard's. */
export const hasSession = ({ steps, job }: Pick<TriggerDraft, "steps" | "job">) => !steps && !job;

/** What one start is called. */
export const startNouns: Record<StartKind, string> = { session: "session", pipeline: "run", job: "job", macro: "run" };

/** The page that has a trigger's card. */
export function homeOf({ projectId, steps }: Pick<Trigger, "projectId" | "steps">): Route {
  return steps && !projectId ? { page: "macros" } : { page: "project", id: projectId, tab: "triggers" };
}

/** What a waiting event waits for. */
export function waitingFor({ reason, byHand }: TriggerEvent): string {
  if (reason === "checking Only if") return "Checking";
  return byHand ? "Waiting for you" : "Waiting for a slot";
}
