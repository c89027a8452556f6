import { Bot, GitPullRequestArrow, type LucideIcon, SquareTerminal } from "lucide-react";
import type { Pipeline, PipelineDefinition, Project, StepKind } from "@/api";

export const kinds: Record<StepKind, { label: string; icon: LucideIcon }> = {
  agent: { label: "Agent", icon: Bot },
  command: { label: "Command", icon: SquareTerminal },
  push: { label: "Push", icon: GitPullRequestArrow },
};

export const pushes = ({ steps }: Pick<PipelineDefinition, "steps">) => steps.some(({ kind }) => kind === "push");

/** Why a pipeline that a project lists cannot run there, if it cannot. */
export function unfit(pipeline: Pipeline, { repo }: Pick<Project, "repo">): string | undefined {
  if (pipeline.unapproved) return "Its commands await your approval in Pipelines.";
  if (pushes(pipeline) && !repo) return "Its Push needs a repository on GitHub.";
}
