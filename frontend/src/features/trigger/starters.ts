import type { Project, SourceKind } from "@/api";
import type { Start } from "./open";
import { sources } from "./sources";

/** A ready-made prompt, with the source that it is written for. */
export interface Starter extends Start {
  label: string;
  pitch: string;
  kind: SourceKind;
  prompt: string;
}

/** Whether a project has what a source needs. */
export function fits({ kind }: { kind: SourceKind }, { repo }: Pick<Project, "repo">): boolean {
  return repo !== "" || !sources[kind].onGitHub;
}

export const starters: Starter[] = [
  {
    label: "Fix CI",
    pitch: "A failed run starts a session that reads the log and fixes the cause.",
    kind: "ci",
    prompt: sources.ci.prompt,
  },
  {
    label: "Work on an issue",
    pitch: "An issue that gets a label, or is assigned to you, starts a session.",
    kind: "issues",
    prompt: sources.issues.prompt,
  },
  {
    label: "Update dependencies every Monday",
    pitch: "Start the week with the updates made and tested, ready for review.",
    kind: "schedule",
    name: "Update dependencies",
    filter: { kind: "schedule", schedule: { repeat: "weekly", zone: "", time: "08:00", days: [1] } },
    prompt:
      "Update the dependencies to their newest compatible versions and run the tests. Leave out any update that breaks them, and list what you left out.",
  },
  {
    label: "Explain a CI failure",
    pitch: "Finds the cause and changes nothing.",
    kind: "ci",
    prompt:
      "Explain why {{event.workflow}} fails on {{event.branch}}: which commit broke it, or whether the test is flaky. Change nothing.",
  },
  {
    label: "Reproduce a bug",
    pitch: "Writes the failing test and leaves the fix to you.",
    kind: "issues",
    prompt:
      "Reproduce issue {{event.number}}, {{event.title}}, with a failing test, and say where the cause is. Do not fix it.",
  },
  {
    label: "Review recent commits",
    pitch: "Looks for bugs in the last day’s work.",
    kind: "schedule",
    prompt: sources.schedule.prompt,
  },
];
