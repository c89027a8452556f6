import { expect, test } from "vitest";
import { age, bytes, clock, exactDollars } from "./format";

test("an age uses its largest unit, and is never negative", () => {
  const at = "2027-01-02T00:00:00Z";
  const after = (seconds: number) => age(at, Date.parse(at) + seconds * 1000);
  expect([-5, 59, 60, 3599, 3600, 86_400].map(after)).toEqual(["0s", "59s", "1m", "59m", "1h", "1d"]);
});

test("a size has a decimal only where it is small", () => {
  expect([0, 999, 1500, 48_000_000].map(bytes)).toEqual(["0 B", "999 B", "1.5 kB", "48 MB"]);
});

test("a time has 24 hours, and its date unless that is today", () => {
  const now = new Date("2027-01-02T23:59");
  expect(["2027-01-02T20:42", "2027-01-03T00:05"].map((at) => clock(at, now))).toEqual(["20:42", "3 Jan 00:05"]);
});

test("a cap keeps the digits that it was given", () => {
  expect([0.001, 0.025, 2.5, 10].map(exactDollars)).toEqual(["$0.001", "$0.025", "$2.50", "$10.00"]);
});
