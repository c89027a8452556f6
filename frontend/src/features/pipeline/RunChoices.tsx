import type { Choices, Pipeline, PipelineStart, Project } from "@/api";
import { Option } from "@/features/trigger/sources/Option";
import { pushes, unfit } from "./kinds";

/** What a run takes from its start. Its worktree is always new, and each step has its own mode. */
export const runChips: (keyof Choices)[] = ["profile", "model", "effort"];

export const forRun = ({ profile, model, effort }: Choices): Choices => ({ profile, model, effort });

export const pipelineOptions = (pipelines: Pipeline[], project: Pick<Project, "repo">) =>
  pipelines.map((each) => ({ value: each.id, label: each.name, hint: unfit(each, project) }));

/** Changes the pipeline. Leave to push does not stay on where its switch is hidden. */
export function startOf(pipeline: Pipeline, was?: PipelineStart): PipelineStart {
  return { ...was, pipeline: pipeline.id, autoPush: pushes(pipeline) ? was?.autoPush : undefined };
}

interface RunChoicesProps {
  pipeline: Pipeline;
  value: PipelineStart;
  onChange: (value: PipelineStart) => void;
}

/** The two choices that let a run go on without the user. */
export function RunChoices({ pipeline, value, onChange }: RunChoicesProps) {
  return (
    <>
      <Option
        label="Run without stopping for me"
        checked={Boolean(value.unattended)}
        onChange={(on) => onChange({ ...value, unattended: on || undefined })}
      >
        {value.unattended
          ? "Permissions, errors and a failing review still stop it."
          : "Plans, questions and steps that wait come to you."}
      </Option>
      {(pushes(pipeline) || value.autoPush) && (
        <Option
          label="Open the pull request without me"
          checked={Boolean(value.autoPush)}
          onChange={(on) => onChange({ ...value, autoPush: on || undefined })}
        >
          {value.autoPush ? "Merging stays with you." : "Push waits for you to confirm."}
        </Option>
      )}
    </>
  );
}
