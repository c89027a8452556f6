import type { Project, TriggerDraft } from "@/api";
import { resolve } from "@/features/choices/labels";
import { sources } from "../sources";

interface SummaryProps {
  draft: TriggerDraft;
  project: Pick<Project, "defaults" | "defaultBranch">;
}

/** Says in a sentence or two what a trigger will do. */
export function Summary({ draft: { filter, choices, writes, atOnce }, project }: SummaryProps) {
  const inFolder = resolve(choices, project.defaults).workspace === "folder";
  return (
    <>
      {sources[filter.kind].when(filter, project.defaultBranch)}, start a session in{" "}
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
      {filter.schedule ? null : atOnce > 1 && !inFolder ? (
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
