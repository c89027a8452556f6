import type { PipelinePass, PipelineStep, RunDetail } from "@/api";

type Course = Pick<RunDetail, "pipeline" | "passes">;

/** The step that is open, or that the run ended at. */
export function currentStep({ pipeline, passes }: Course): PipelineStep | undefined {
  return pipeline.steps[passes.at(-1)?.step ?? 0];
}

/** What becomes of a message, unless it goes straight to the agent that is at work. */
export function detour(run: Course): string | undefined {
  const state = run.passes.at(-1)?.state;
  const step = currentStep(run);
  const work = workStep(run);
  if (state === "running" && step?.kind === "agent" && !(step.review && work)) return undefined;
  if (work) return `Say what to change. The run goes back to ${work.name}.`;
  return state === "due" || state === "running" ? "Add a note for the steps to come" : "No step can take a message now";
}

/** The step that takes further work: the last agent's step so far that may edit. */
export function workStep({ pipeline, passes }: Course): PipelineStep | undefined {
  const reached = Math.max(...passes.map(({ step }) => step));
  return pipeline.steps
    .slice(0, reached + 1)
    .findLast(({ kind, readOnly, review }) => kind === "agent" && !readOnly && !review);
}

/** The pass in whose part of the conversation a message lies. */
export function passAt({ passes }: Course, seq: number): PipelinePass | undefined {
  return passes.findLast((pass) => pass.seq !== undefined && pass.seq <= seq);
}

/** A step's passes that have a part of the conversation. */
export function roundsOf({ passes }: Course, step: number): PipelinePass[] {
  return passes.filter((pass) => pass.step === step && pass.seq);
}

/** How long passes took in all, such as "4s", "2m 5s" or "1h 3m". One that has not ended counts until `now`. */
export function took(passes: PipelinePass[], now: number): string {
  const spans = passes.flatMap(({ startedAt, endedAt }) =>
    startedAt ? Math.max(0, (endedAt ? Date.parse(endedAt) : now) - Date.parse(startedAt)) : [],
  );
  if (spans.length === 0) return "";
  const seconds = Math.ceil(spans.reduce((sum, span) => sum + span) / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) return `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
  return minutes > 0 ? `${minutes}m ${seconds % 60}s` : `${seconds}s`;
}

/** Splits a step's prompt into its own words and the earlier results that are fenced in it. */
export function promptParts(prompt: string): { text: string; result: boolean }[] {
  // A result cannot hold its own fence's name, which is its digest. A clipped prompt may end inside one.
  return prompt
    .split(/<(step-result-[0-9a-f]{24})>\n([\s\S]*?)(?:\n<\/\1>|$)/)
    .flatMap((text, index) => (index % 3 === 1 || !text.trim() ? [] : { text: text.trim(), result: index % 3 === 2 }));
}
