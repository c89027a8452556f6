import type { Grant } from "@/api";

/** What each grant lets its holder do. */
export const grantHints: Record<Grant, string> = {
  read: "See projects, triggers, events, conversations and diffs, and follow changes.",
  propose: "Make triggers that stay off until you turn them on, turn triggers off, and take jobs.",
  "session:write": "Start sessions, send to them and stop them. They ask as they would ask you.",
  "session:answer": "Allow and deny what sessions ask. With session:write, that runs any command as you.",
  "config:write": "Change a project’s or a channel’s defaults and instructions.",
  "repo:write": "Onboard, rebuild and offboard repositories.",
  manage: "Everything else but tokens: settings, approvals, pushing and commands on this computer.",
};

export const grants = Object.keys(grantHints) as Grant[];
