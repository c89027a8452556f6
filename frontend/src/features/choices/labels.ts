import type { Choices, Mode, Model, Origin, Sourced, WorkspaceKind } from "@/api";

export const workspaces = [
  { value: "worktree", label: "New worktree", hint: "A branch and a folder of its own" },
  { value: "folder", label: "Project folder", hint: "Edits your checkout, one session at a time" },
] as const satisfies { value: WorkspaceKind; label: string; hint: string }[];

export const modes = [
  { value: "default", label: "Ask first", hint: "Asks before edits and commands" },
  { value: "acceptEdits", label: "Accept edits", hint: "Edits files, and asks before commands" },
  { value: "plan", label: "Plan", hint: "Changes nothing until you approve a plan" },
] as const satisfies { value: Mode; label: string; hint: string }[];

/** Fills in the workspace, profile and mode. What the rest inherits is for the engine to say. */
export function resolve(choices: Choices, defaults: Choices = {}) {
  return {
    workspace: choices.workspace || defaults.workspace || "worktree",
    profile: choices.profile || defaults.profile || "",
    mode: choices.mode || defaults.mode || "default",
  } satisfies Choices;
}

const capital = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

export const providerOf = (model: string) => /^([^/:]+)\//.exec(model)?.[1]?.toLowerCase() ?? "anthropic";

export const claudeName = (model: string) => model.replace(/^anthropic\//, "");

export const agentLabel = (agent: string) => capital(agent || "default agent");

export function modelLabel(model: string, models: Model[] = []): string {
  const value = claudeName(model);
  if (!value || value === "default") return "Default model";
  return models.find((model) => model.value === value)?.name ?? (/^[a-z]+$/.test(value) ? capital(value) : value);
}

export function effortLabel(effort: string): string {
  return `${effort === "xhigh" ? "Extra high" : capital(effort || "default")} effort`;
}

const origins: Record<Origin, string> = {
  directive: "from the message",
  thread: "from the session",
  me: "from your settings",
  channel: "from the project",
  config: "from config.yaml",
  builtin: "built in",
};

/** Such as "Sonnet, from your settings". */
export const inForce = ({ value, source }: Sourced, name: (value: string) => string) =>
  `${name(value)}, ${origins[source]}`;

/** A value in force as a choice, which is empty where the program picks for itself. */
export const told = (sourced?: Sourced) => (sourced && sourced.value !== "default" ? sourced.value : "");

/** Such as "New worktree · Sonnet · Accept edits". An agent, model or effort is named only if it was picked. */
export function describeChoices(choices: Choices, defaults?: Choices): string {
  const { workspace, profile, mode } = resolve(choices, defaults);
  const { agent, model, effort } = choices;
  return [
    agent && agentLabel(agent),
    workspaces.find(({ value }) => value === workspace)?.label,
    profile,
    model && modelLabel(model),
    effort && effortLabel(effort),
    modes.find(({ value }) => value === mode)?.label,
  ]
    .filter(Boolean)
    .join(" · ");
}
