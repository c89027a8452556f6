import { type PipelineStep, pipelineLimits, type StepKind } from "@/api/ops.gen";
import { keyOf } from "../key";

/** A step while it is being edited. */
export interface Row {
  id: number;
  step: PipelineStep;
  /** The name by which the other steps refer to it. It lags while a name is empty or there twice. */
  known: string;
}

export const rowsOf = (steps: PipelineStep[]): Row[] => steps.map((step, id) => ({ id, step, known: step.name }));

/** What the prompt of a step that follows `earlier` may name. */
export const fieldsAfter = (earlier: Row[]) => ["task", ...earlier.map(({ known }) => `steps.${keyOf(known)}`)];

/** Points every reference at its step's present name, once each step has a name of its own. */
function follow(rows: Row[]): Row[] {
  const keys = new Set(rows.map(({ step }) => keyOf(step.name)));
  if (keys.has("") || keys.size < rows.length) return rows;
  const renamed = new Map(
    rows.filter(({ step, known }) => step.name !== known).map(({ step, known }) => [keyOf(known), step.name]),
  );
  return rows.map(({ id, step }) => {
    const prompt = step.prompt?.replace(/\{\{\s*steps\.([^{}\s]+)\s*\}\}/gi, (whole, key: string) => {
      const name = renamed.get(key.toLowerCase());
      return name ? `{{steps.${keyOf(name)}}}` : whole;
    });
    const backTo = renamed.get(keyOf(step.review?.backTo ?? ""));
    return {
      id,
      known: step.name,
      step: { ...step, prompt, review: backTo ? { ...step.review, backTo } : step.review },
    };
  });
}

export function change(rows: Row[], id: number, changes: Partial<PipelineStep>): Row[] {
  return follow(rows.map((row) => (row.id === id ? { ...row, step: { ...row.step, ...changes } } : row)));
}

export const remove = (rows: Row[], id: number) => follow(rows.filter((row) => row.id !== id));

export const blank: Record<StepKind, PipelineStep> = {
  agent: { name: "Execute", kind: "agent", prompt: "{{task}}", mode: "acceptEdits" },
  command: { name: "Check", kind: "command", command: "", timeoutSeconds: pipelineLimits.timeoutSeconds },
  push: { name: "Push", kind: "push" },
};

/** Adds a step under a free name: at the end, but before Push. */
export function add(rows: Row[], kind: StepKind): Row[] {
  const taken = new Set(rows.flatMap(({ step, known }) => [keyOf(step.name), keyOf(known)]));
  let { name } = blank[kind];
  for (let n = 2; taken.has(keyOf(name)); n++) name = `${blank[kind].name} ${n}`;
  const row = { id: Math.max(-1, ...rows.map(({ id }) => id)) + 1, step: { ...blank[kind], name }, known: name };
  return rows.at(-1)?.step.kind === "push" ? [...rows.slice(0, -1), row, ...rows.slice(-1)] : [...rows, row];
}

/** Swaps a step with its neighbour. Where there is none, or Push would no longer be last, it gives nothing. */
export function move(rows: Row[], at: number, by: -1 | 1): Row[] | undefined {
  const first = Math.min(at, at + by);
  const [upper, lower] = [rows[first], rows[first + 1]];
  if (!upper || !lower || lower.step.kind === "push") return undefined;
  return [...rows.slice(0, first), lower, upper, ...rows.slice(first + 2)];
}
