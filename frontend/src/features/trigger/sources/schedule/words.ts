import type { ScheduleFilter } from "@/api";
import { months } from "@/ui/format";

/** The days as the engine numbers them, in the order of a working week. */
export const week = [
  [1, "Monday"],
  [2, "Tuesday"],
  [3, "Wednesday"],
  [4, "Thursday"],
  [5, "Friday"],
  [6, "Saturday"],
  [0, "Sunday"],
] as const;

const ordinals = new Intl.PluralRules("en", { type: "ordinal" });
const suffixes: Partial<Record<Intl.LDMLPluralRule, string>> = { one: "st", two: "nd", few: "rd" };
const missing = "…";

export const ordinal = (n: number) => `${n}${suffixes[ordinals.select(n)] ?? "th"}`;

/** Names a schedule as the engine does, and also one that is half typed. */
export function describe({ repeat, time, date = "", days = [], day, cron = "" }: ScheduleFilter): string {
  const at = `at ${time?.trim().replace(/^\d:/, "0$&") || missing}`;
  switch (repeat) {
    case "once": {
      const [year, month = 0, dayOfMonth] = date.split("-").map(Number);
      const monthName = months[month - 1];
      return `Once on ${dayOfMonth && monthName ? `${dayOfMonth} ${monthName} ${year}` : missing} ${at}`;
    }
    case "daily":
      return `Every day ${at}`;
    case "weekdays":
      return `Weekdays ${at}`;
    case "weekly": {
      const names = week.filter(([number]) => days.includes(number)).map(([, name]) => name.slice(0, 3));
      return `Every ${names.join(", ") || missing} ${at}`;
    }
    case "monthly":
      return `Monthly on the ${day ? ordinal(day) : missing} ${at}`;
    case "cron":
      return `Cron ${cron.trim().toLowerCase().replace(/\s+/g, " ") || missing}`;
  }
}

/** A moment on the clock of a zone, such as "Mon 4 Jan 08:00". The year is there unless it is `now`'s. */
export function moment(at: string, zone: string, now = new Date()): string {
  const date = new Date(at);
  const options: Intl.DateTimeFormatOptions = {
    weekday: "short",
    day: "numeric",
    month: "short",
    year: date.getFullYear() === now.getFullYear() ? undefined : "numeric",
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
  };
  let format: Intl.DateTimeFormat;
  try {
    format = new Intl.DateTimeFormat("en-US", { ...options, timeZone: zone });
  } catch {
    // The engine may know a zone that this web view does not.
    format = new Intl.DateTimeFormat("en-US", { ...options, timeZone: "UTC", timeZoneName: "short" });
  }
  const parts = format.formatToParts(date);
  const part = (name: Intl.DateTimeFormatPartTypes) => parts.find(({ type }) => type === name)?.value;
  const time = `${part("hour")}:${part("minute")}`;
  return [part("weekday"), part("day"), part("month"), part("year"), time, part("timeZoneName")]
    .filter(Boolean)
    .join(" ");
}

/** The zone of the clock that the user reads. */
export const localZone = () => new Intl.DateTimeFormat().resolvedOptions().timeZone;

// Formatters are slow to make, and Upcoming asks for every run of every schedule.
const compared = new Map<string, boolean>();

/** Whether a zone's clock reads as the user's does, in summer and in winter. Names cannot tell: a zone has several. */
export function isLocal(zone: string, local = localZone()): boolean {
  const year = new Date().getFullYear();
  const pair = `${zone} ${local}`;
  const same =
    compared.get(pair) ?? [`${year}-01-15`, `${year}-07-15`].every((at) => moment(at, zone) === moment(at, local));
  compared.set(pair, same);
  return same;
}
