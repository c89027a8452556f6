import type { Settings, TriggerDraft } from "../src/api/ops.gen";
import type { Stage } from "./stage";

/** The longest title that a view must hold. */
export const longTitle = "Pinned sessions lose their order ".repeat(7).slice(0, 200);

export const narrow = { width: 900, height: 640 };

export async function changeSettings(stage: Stage, change: Partial<Settings>) {
  await stage.call("settings.update", { ...(await stage.call("settings.get", {})), ...change });
}

/** Makes a trigger for issues with the label switchboard, unless `change` says otherwise. */
export function addTrigger(stage: Stage, project: string, change: Partial<TriggerDraft> = {}) {
  const draft: TriggerDraft = {
    name: "",
    filter: { kind: "issues", issues: { label: "switchboard", assignee: "", anyone: false } },
    prompt: "Work on {{event.title}}.",
    choices: {},
    rules: [],
    atOnce: 3,
    mayWait: 10,
  };
  return stage.call("triggers.create", { project, draft: { ...draft, ...change } });
}
