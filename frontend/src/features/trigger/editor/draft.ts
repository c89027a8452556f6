import {
  type Choices,
  type Project,
  type SourceKind,
  type Trigger,
  type TriggerDraft,
  triggerLimits,
} from "@/api/ops.gen";
import { resolve } from "@/features/choices/labels";
import { forRun } from "@/features/pipeline/RunChoices";
import type { Start } from "../open";
import { sources } from "../sources";
import { starters } from "../starters";

/** A new trigger. In a project that is not on GitHub, that is a schedule unless `start` says otherwise. */
export function newDraft(start: Start, { repo }: Pick<Project, "repo">): TriggerDraft {
  const filter = start.filter ?? sources[start.kind ?? (repo ? "issues" : "schedule")].filter;
  return {
    name: start.name ?? "",
    filter,
    prompt: start.prompt?.trim() || sources[filter.kind].prompt,
    choices: start.choices ?? {},
    rules: [],
    runs: start.runs,
    atOnce: triggerLimits.atOnce,
    mayWait: triggerLimits.mayWait,
  };
}

/** A saved trigger. A name that only follows the source is left empty, so that it goes on following. */
export function draftOf(trigger: Trigger, defaultBranch: string): TriggerDraft {
  const { name, filter, prompt, choices, rules, runs, followUps, writes, atOnce, mayWait } = trigger;
  const follows = name === sources[filter.kind].name(filter, defaultBranch);
  return { name: follows ? "" : name, filter, prompt, choices, rules, runs, followUps, writes, atOnce, mayWait };
}

/** Whether its sessions share the project folder. A run never does. */
export function worksInFolder({ runs, choices }: TriggerDraft, defaults: Choices): boolean {
  return !runs && resolve(choices, defaults).workspace === "folder";
}

/** Changes the source. The prompt and the name change with it, unless the user wrote them. */
export function withSource(draft: TriggerDraft, kind: SourceKind, filter = sources[kind].filter): TriggerDraft {
  const written = draft.prompt.trim() !== "" && !starters.some(({ prompt }) => prompt === draft.prompt);
  const named = !starters.some(({ name }) => name === draft.name);
  return { ...draft, filter, name: named ? draft.name : "", prompt: written ? draft.prompt : sources[kind].prompt };
}

/** Drops the choices that the filter or a pipeline hides. The editor keeps them, for when that is changed back. */
export function toSave(edited: TriggerDraft): TriggerDraft {
  const draft = edited.runs ? { ...edited, choices: forRun(edited.choices) } : edited;
  const { issues } = draft.filter;
  if (!issues) return { ...draft, writes: undefined };
  const trustMyLabel = (issues.trustMyLabel && !issues.anyone && issues.label !== "") || undefined;
  return {
    ...draft,
    filter: { ...draft.filter, issues: { ...issues, trustMyLabel } },
    writes: draft.writes && { ...draft.writes, assign: draft.writes.assign && !issues.assignee },
  };
}
