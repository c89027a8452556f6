import type { Choices, Mode, Model, WorkspaceKind } from "@/api";

export const workspaces = [
  { value: "worktree", label: "New worktree", hint: "A branch and a folder of its own" },
  { value: "folder", label: "Project folder", hint: "Edits your checkout, one session at a time" },
] as const satisfies { value: WorkspaceKind; label: string; hint: string }[];

export const modes = [
  { value: "default", label: "Ask first", hint: "Asks before edits and commands" },
  { value: "acceptEdits", label: "Accept edits", hint: "Edits files, and asks before commands" },
  { value: "plan", label: "Plan", hint: "Changes nothing until you approve a plan" },
] as const satisfies { value: Mode; label: string; hint: string }[];

/** Fills what was left to inherit, as the engine will. */
export function resolve(choices: Choices, defaults: Choices = {}): Required<Choices> {
  return {
    workspace: choices.workspace || defaults.workspace || "worktree",
    agent: choices.agent ?? defaults.agent ?? "",
    profile: choices.profile || defaults.profile || "",
    model: choices.model || defaults.model || "",
    effort: choices.effort || defaults.effort || "",
    mode: choices.mode || defaults.mode || "default",
  };
}

const capital = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

export function modelLabel(value: string, models: Model[] = []): string {
  if (!value || value === "default") return "Default model";
  return models.find((model) => model.value === value)?.name ?? (/^[a-z]+$/.test(value) ? capital(value) : value);
}

export function effortLabel(effort: string): string {
  return `${effort === "xhigh" ? "Extra high" : capital(effort || "default")} effort`;
}

/** Such as "New worktree · Sonnet · Accept edits". */
export function describeChoices(choices: Choices, defaults?: Choices): string {
  const { workspace, profile, model, effort, mode } = resolve(choices, defaults);
  return [
    workspaces.find(({ value }) => value === workspace)?.label,
    profile,
    model && modelLabel(model),
    effort && effortLabel(effort),
    modes.find(({ value }) => value === mode)?.label,
  ]
    .filter(Boolean)
    .join(" · ");
}
