import { Bell, Bot, FileText, Globe, type LucideIcon, SquareTerminal, Workflow, Wrench } from "lucide-react";
import type { Action, MacroStep, Outcome } from "@/api";
import { keyOf } from "@/features/pipeline/key";
import type { Tone } from "@/ui/Pill";

interface Kind {
  label: string;
  /** How a sentence says it. */
  verb: string;
  icon: LucideIcon;
  /** Later steps can use what it gives. */
  hasResult?: boolean;
}

export const stepKinds: Record<Action, Kind> = {
  notify: { label: "Notify", verb: "notify you", icon: Bell },
  read: { label: "Read an MCP resource", verb: "read a resource", icon: FileText, hasResult: true },
  call: { label: "Call an MCP tool", verb: "call a tool", icon: Wrench, hasResult: true },
  command: { label: "Run a command", verb: "run a command", icon: SquareTerminal, hasResult: true },
  open: { label: "Open a web address", verb: "open a page", icon: Globe },
  session: { label: "Start a session", verb: "start a session", icon: Bot, hasResult: true },
  pipeline: { label: "Start a pipeline", verb: "start a pipeline", icon: Workflow, hasResult: true },
};

export const outcomes: Record<Outcome, { label: string; tone: Tone }> = {
  queued: { label: "Queued", tone: "neutral" },
  working: { label: "Working", tone: "blue" },
  finished: { label: "Finished", tone: "green" },
  failed: { label: "Failed", tone: "red" },
  stopped: { label: "Stopped", tone: "neutral" },
  skipped: { label: "Skipped", tone: "neutral" },
  interrupted: { label: "Interrupted", tone: "amber" },
  planned: { label: "Would run", tone: "violet" },
};

export const isLive = (state: Outcome) => state === "queued" || state === "working";

export const startsWork = ({ kind }: MacroStep) => kind === "session" || kind === "pipeline";

/** Such as "read a resource, then notify you". */
export function describeSteps(steps: MacroStep[]): string {
  if (steps.length > 4) return `run ${steps.length} steps`;
  return steps.map(({ kind }) => stepKinds[kind].verb).join(", then ") || "do nothing yet";
}

/** A step of a kind. One that has a result gets a name, so that moving it does not change what others refer to. */
export function newStep(kind: Action, others: MacroStep[]): MacroStep {
  let name: string = kind;
  for (let n = 2; others.some((other) => other.name === name); n++) name = `${kind}-${n}`;
  return stepKinds[kind].hasResult ? { kind, name } : { kind };
}

/** What a step may name as {{…}}, given the event's fields and the steps before it. */
export function valuesFor(fields: readonly string[], hasContent: boolean, earlier: MacroStep[]): string[] {
  return [
    ...[...fields, ...(hasContent ? ["content"] : [])].map((field) => `event.${field}`),
    ...earlier.flatMap(({ kind, name }, i) =>
      stepKinds[kind].hasResult ? [`steps.${keyOf(name ?? "") || i + 1}`] : [],
    ),
  ];
}
