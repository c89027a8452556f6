import type { Settings } from "@/api";

export type NumberSetting = { [K in keyof Settings]: Settings[K] extends number ? K : never }[keyof Settings];

interface NumberSection {
  title: string;
  hint?: string;
  fields: { key: NumberSetting; label: string; hint: string; unit: string }[];
}

export const numberSections: NumberSection[] = [
  {
    title: "Limits",
    hint: "Past a limit, sessions wait in the queue.",
    fields: [
      {
        key: "focusLimit",
        label: "Focus limit",
        hint: "With this many going, you are asked before one more. 0 is off.",
        unit: "sessions",
      },
      { key: "autoAtOnce", label: "Automatic starts at once", hint: "For all triggers together.", unit: "sessions" },
      { key: "autoPerDay", label: "Automatic starts a day", hint: "Counted over the last 24 hours.", unit: "sessions" },
      {
        key: "dollarsPerDay",
        label: "Spend a day",
        hint: "Past this in the last 24 hours, automatic starts wait. It is the agents’ own estimate. 0 is off.",
        unit: "dollars",
      },
      {
        key: "macrosPerDay",
        label: "Macro runs a day",
        hint: "They call no model, so they are counted apart.",
        unit: "runs",
      },
      { key: "mostResidents", label: "Warm residents", hint: "For all repositories together.", unit: "worktrees" },
    ],
  },
  {
    title: "Checking GitHub",
    fields: [
      {
        key: "checkSeconds",
        label: "Check every",
        hint: "A check that finds nothing new does not count against GitHub’s hourly limit.",
        unit: "seconds",
      },
      {
        key: "busyCheckSeconds",
        label: "When busy, check every",
        hint: "While a run is unfinished, or the repository has just changed.",
        unit: "seconds",
      },
    ],
  },
  {
    title: "Sessions and worktrees",
    fields: [
      {
        key: "parkSeconds",
        label: "Park after",
        hint: "A session that waits for you gives up its process, and resumes when you answer.",
        unit: "seconds",
      },
      {
        key: "silenceSeconds",
        label: "Fail after silence of",
        hint: "How long a working agent may give no sign of life.",
        unit: "seconds",
      },
      {
        key: "cleanUpDays",
        label: "Clean up after",
        hint: "The worktree of an ended session is saved and removed. 0 keeps it.",
        unit: "days",
      },
      { key: "minFreeMb", label: "Keep free on disk", hint: "With less than this, starts wait. 0 is off.", unit: "MB" },
    ],
  },
];
