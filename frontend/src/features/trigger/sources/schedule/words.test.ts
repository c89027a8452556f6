import { expect, test } from "vitest";
import type { ScheduleFilter } from "@/api";
import { describe, isLocal, moment } from "./words";

test.each<[Omit<ScheduleFilter, "zone">, string]>([
  [{ repeat: "once", date: "2030-09-01", time: "8:05" }, "Once on 1 Sep 2030 at 08:05"],
  [{ repeat: "once", date: "2030-", time: "" }, "Once on … at …"],
  [{ repeat: "weekly", days: [0, 3, 1], time: "17:30" }, "Every Mon, Wed, Sun at 17:30"],
  [{ repeat: "monthly", day: 12, time: "08:00" }, "Monthly on the 12th at 08:00"],
  [{ repeat: "monthly", day: 22, time: "08:00" }, "Monthly on the 22nd at 08:00"],
  [{ repeat: "cron", cron: " 0  8 * * MON " }, "Cron 0 8 * * mon"],
])("the name of %j", (filter, name) => expect(describe({ ...filter, zone: "" })).toBe(name));

test("a moment is on the zone's clock, with its year unless that is this one", () => {
  const at = "2030-06-30T15:00:00Z";
  expect(moment(at, "Asia/Tokyo", new Date(at))).toBe("Mon 1 Jul 00:00");
  expect(moment(at, "Europe/Brussels", new Date("2029-06-01"))).toBe("Sun 30 Jun 2030 17:00");
  expect(moment(at, "Nowhere/Known", new Date(at))).toBe("Sun 30 Jun 15:00 UTC");
});

test("a zone is the user's under another name, and not if it differs for half the year", () => {
  expect(isLocal("Etc/UTC", "UTC")).toBe(true);
  expect(isLocal("Asia/Kolkata", "Asia/Calcutta")).toBe(true);
  expect(isLocal("Europe/London", "UTC")).toBe(false);
});
