import type { Choices, TriggerDraft } from "@/api";
import { describeSteps } from "@/features/macro/kinds";
import { count } from "@/ui/format";
import { sources } from "../sources";
import { worksInFolder } from "./draft";

interface SummaryProps {
  draft: TriggerDraft;
  defaults: Choices;
  defaultBranch: string;
  /** The name of the pipeline that it starts. */
  pipeline?: string;
}

/** Says in a sentence or two what a trigger will do. */
export function Summary({ draft, defaults, defaultBranch, pipeline }: SummaryProps) {
  const { filter, runs, followUps = 0, writes, atOnce } = draft;
  const inFolder = worksInFolder(draft, defaults);
  const conditions = draft.onlyIf?.length ?? 0;
  const when = (
    <>
      {sources[filter.kind].when(filter, defaultBranch)},{" "}
      {conditions > 0 && (
        <>
          if <b>{count(conditions, "condition")}</b> {conditions > 1 ? "hold" : "holds"},{" "}
        </>
      )}
    </>
  );
  if (draft.steps)
    return (
      <>
        {when}
        <b>{describeSteps(draft.steps)}</b>.
      </>
    );
  if (draft.job) {
    const label = draft.job.sessionLabel.trim();
    return (
      <>
        {when}make <b>a job</b> for your open session
        {label && (
          <>
            {" "}
            labelled <b>{label}</b>
          </>
        )}
        .
      </>
    );
  }
  return (
    <>
      {when}
      {runs ? (
        <>
          run <b>{pipeline ?? "a pipeline"}</b>
        </>
      ) : (
        "start a session"
      )}{" "}
      in <b>{inFolder ? "the project folder" : "a new worktree"}</b>
      {runs?.unattended && (
        <>
          , <b>without stopping</b> for you
        </>
      )}
      .
      {runs?.autoPush && (
        <>
          {" "}
          Open the pull request <b>without you</b>.
        </>
      )}
      {followUps > 0 && (
        <>
          {" "}
          Follow up on the pull request for up to <b>{count(followUps, "round")}</b>.
        </>
      )}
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
