import { afterEach, expect, test, vi } from "vitest";
import { byDay } from "./days";

afterEach(() => vi.unstubAllEnvs());

test("runs fall into local days, also across a night of 23 hours", () => {
  vi.stubEnv("TZ", "America/New_York");
  const times = ["2027-03-14T04:45:00Z", "2027-03-14T05:00:00Z", "2027-03-15T03:59:00Z", "2027-03-15T04:00:00Z"];
  const days = byDay(
    times.map((at) => ({ at })),
    new Date("2027-03-13T23:30:00-05:00"),
  );
  expect(days.map(({ title, runs }) => [title, runs.length])).toEqual([
    ["Today", 1],
    ["Tomorrow", 2],
    ["Monday", 1],
  ]);
});
