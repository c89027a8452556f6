import {
  type Choices,
  type Project,
  type SourceKind,
  type Trigger,
  type TriggerDraft,
  triggerLimits,
} from "@/api/ops.gen";
import { resolve } from "@/features/choices/labels";
import { startsWork } from "@/features/macro/kinds";
import { forRun } from "@/features/pipeline/RunChoices";
import type { Start } from "../open";
import { sources } from "../sources";
import { starters } from "../starters";
import { hasSession } from "../starts";

/** The ready-made Fix CI prompt comes with One session for one problem. */
export const isFixCI = (prompt: string) => prompt === sources.ci.prompt || undefined;

/** A new trigger. Unless `start` says otherwise, that is a schedule in a project that is not on GitHub, and without a project a macro. */
export function newDraft(start: Start, project?: Pick<Project, "repo">): TriggerDraft {
  const filter =
    start.filter ?? sources[start.kind ?? (project ? (project.repo ? "issues" : "schedule") : "hand")].filter;
  const prompt = start.prompt?.trim() || sources[filter.kind].prompt;
  return {
    name: start.name ?? "",
    filter,
    prompt,
    choices: start.choices ?? {},
    rules: [],
    runs: start.runs,
    steps: project ? undefined : [],
    oneProblem: isFixCI(prompt),
    atOnce: triggerLimits.atOnce,
    mayWait: triggerLimits.mayWait,
  };
}

/** A saved trigger. A name that only follows the source is left empty, so that it goes on following. */
export function draftOf(trigger: Trigger, defaultBranch: string): TriggerDraft {
  const { name, filter, prompt, choices, rules, runs, job, steps, onlyIf, oneProblem } = trigger;
  const { budget, followUps, writes, atOnce, mayWait } = trigger;
  const follows = !filter.comment && name === sources[filter.kind].name(filter, defaultBranch);
  return {
    ...{ name: follows ? "" : name, filter, prompt, choices, rules, runs, job, steps, onlyIf, oneProblem },
    ...{ budget, followUps, writes, atOnce, mayWait },
  };
}

/** Whether it can start a session of Switchboard's, whose spend a budget caps. */
export const spends = (draft: TriggerDraft) => hasSession(draft) || Boolean(draft.steps?.some(startsWork));

/** Whether its sessions share the project folder. A run never does. */
export function worksInFolder(draft: TriggerDraft, defaults: Choices): boolean {
  return hasSession(draft) && !draft.runs && resolve(draft.choices, defaults).workspace === "folder";
}

/** Changes the source. The prompt and the name change with it, unless the user wrote them. */
export function withSource(draft: TriggerDraft, kind: SourceKind, filter = sources[kind].filter): TriggerDraft {
  const written =
    draft.prompt.trim() !== "" &&
    ![...starters, sources[draft.filter.kind]].some(({ prompt }) => prompt === draft.prompt);
  const named = !starters.some(({ name }) => name === draft.name);
  const prompt = written ? draft.prompt : sources[kind].prompt;
  const oneProblem = written ? draft.oneProblem : isFixCI(prompt);
  return { ...draft, filter, name: named ? draft.name : "", prompt, oneProblem };
}

/** Drops the choices that the filter or the kind of start hides. The editor keeps them, for when that is changed back. */
export function toSave(edited: TriggerDraft): TriggerDraft {
  const draft = { ...edited };
  if (draft.runs) draft.choices = forRun(draft.choices);
  if (!hasSession(draft)) Object.assign(draft, { choices: {}, writes: undefined, followUps: undefined });
  if (!hasSession(draft) || !draft.filter.ci) draft.oneProblem = undefined;
  if (!spends(draft)) Object.assign(draft, { rules: [], budget: undefined });
  const { issues } = draft.filter;
  if (!issues) return { ...draft, writes: undefined };
  const trustMyLabel = (issues.trustMyLabel && !issues.anyone && issues.label !== "") || undefined;
  return {
    ...draft,
    filter: { ...draft.filter, issues: { ...issues, trustMyLabel } },
    writes: draft.writes && { ...draft.writes, assign: draft.writes.assign && !issues.assignee },
  };
}
