import type { Choices, TriggerDraft } from "@/api";
import { resolve } from "@/features/choices/labels";
import { sources } from "../sources";

interface SummaryProps {
  draft: TriggerDraft;
  defaults: Choices;
  defaultBranch: string;
}

/** Says in a sentence or two what a trigger will do. */
export function Summary({ draft: { filter, choices, writes, atOnce }, defaults, defaultBranch }: SummaryProps) {
  const inFolder = resolve(choices, defaults).workspace === "folder";
  return (
    <>
      {sources[filter.kind].when(filter, defaultBranch)}, start a session in{" "}
      <b>{inFolder ? "the project folder" : "a new worktree"}</b>.
      {writes?.stateLabels && (
        <>
          {" "}
          Keep <b>a state label</b> on the issue{!writes.assign && "."}
        </>
      )}
      {writes?.assign && (
        <>
          {writes.stateLabels ? " and assign it" : " Assign the issue"} to <b>you</b>.
        </>
      )}
      {filter.schedule?.repeat === "once" ? null : atOnce > 1 && !inFolder ? (
        <>
          {" "}
          Up to <b>{atOnce}</b> at once.
        </>
      ) : (
        <>
          {" "}
          <b>One</b> at a time.
        </>
      )}
    </>
  );
}
