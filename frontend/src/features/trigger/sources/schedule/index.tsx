import { Clock } from "lucide-react";
import type { ScheduleFilter } from "@/api";
import { onDemand } from "@/ui/onDemand";
import type { Source } from "../source";
import { describe, isLocal } from "./words";

const blank: ScheduleFilter = { repeat: "weekdays", zone: "", time: "08:00" };

export const schedule: Source = {
  label: "On a schedule",
  icon: Clock,
  question: "At what times?",
  filter: { kind: "schedule", schedule: blank },
  prompt: "Review the commits of the last working day for bugs. List what you find, worst first, and change nothing.",
  baseline: "Times missed while Switchboard is off or asleep start one session together.",
  name: ({ schedule = blank }) => describe(schedule),
  tags: ({ schedule = blank }) => [describe(schedule), ...(isLocal(schedule.zone) ? [] : [schedule.zone])],
  when: ({ schedule = blank }) => (
    <>
      {schedule.repeat === "cron" ? (
        <>
          Whenever <b>{schedule.cron?.trim() || "…"}</b> is due
        </>
      ) : (
        <b>{describe(schedule)}</b>
      )}
      {schedule.zone && ` (${schedule.zone})`}
    </>
  ),
  Section: onDemand(async () => (await import("./Section")).Section),
};
