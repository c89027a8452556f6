import { type SourceKind, type Trigger, type TriggerDraft, triggerLimits } from "@/api/ops.gen";
import { sources } from "../sources";

/** What the editor starts with. A name that only follows the source is left empty, so that it goes on following. */
export function firstDraft(from: Trigger | SourceKind, defaultBranch: string): TriggerDraft {
  if (typeof from === "string") {
    const { filter, prompt } = sources[from];
    return {
      name: "",
      filter,
      prompt,
      choices: {},
      rules: [],
      atOnce: triggerLimits.atOnce,
      mayWait: triggerLimits.mayWait,
    };
  }
  const { name, filter, prompt, choices, rules, atOnce, mayWait } = from;
  const follows = name === sources[filter.kind].name(filter, defaultBranch);
  return { name: follows ? "" : name, filter, prompt, choices, rules, atOnce, mayWait };
}

/** Changes the source. The prompt changes with it, unless the user wrote it. */
export function withSource(draft: TriggerDraft, kind: SourceKind, filter = sources[kind].filter): TriggerDraft {
  const written = draft.prompt.trim() !== "" && draft.prompt !== sources[draft.filter.kind].prompt;
  return { ...draft, filter, prompt: written ? draft.prompt : sources[kind].prompt };
}
