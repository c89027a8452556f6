import { expect, test } from "vitest";
import { age, bytes } from "./format";

test("an age uses its largest unit, and is never negative", () => {
  const at = "2027-01-02T00:00:00Z";
  const after = (seconds: number) => age(at, Date.parse(at) + seconds * 1000);
  expect([-5, 59, 60, 3599, 3600, 86_400].map(after)).toEqual(["0s", "59s", "1m", "59m", "1h", "1d"]);
});

test("a size has a decimal only where it is small", () => {
  expect([0, 999, 1500, 48_000_000].map(bytes)).toEqual(["0 B", "999 B", "1.5 kB", "48 MB"]);
});
