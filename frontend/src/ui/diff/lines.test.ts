import fc from "fast-check";
import { expect, test } from "vitest";
import { editLines, patchLines, tally } from "./lines";

test("a patch is numbered, also when its lines look like headers and it is cut short", () => {
  const patch =
    "diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -41,2 +41,2 @@\n same\n--- old\n+++ new\n\\ No newline at end of file\n@@ -90,9 +95,9 @@ func f() {\n-gone\n";
  expect(patchLines(patch)).toEqual([
    { kind: "same", text: "same", number: 41 },
    { kind: "removed", text: "-- old", number: 42 },
    { kind: "added", text: "++ new", number: 42 },
    { kind: "note", text: "No newline at end of file" },
    { kind: "gap", text: "func f() {" },
    { kind: "removed", text: "gone", number: 90 },
  ]);
});

test("an edit's lines give back both its texts", () => {
  const file = fc.array(fc.constantFrom("a", "b", "c", "+d"), { maxLength: 700, size: "max" });
  fc.assert(
    fc.property(file, file, (before, after) => {
      const lines = editLines([{ old: before.join("\n"), new: after.join("\n") }]);
      const without = (kind: string) => lines.filter((line) => line.kind !== kind).map((line) => line.text);
      expect([without("added"), without("removed")]).toEqual([before, after]);
    }),
    { numRuns: 30 },
  );
});

test("only the lines that differ are counted", () => {
  expect(tally(editLines([{ old: "a\nb\nc", new: "a\nx\ny\nc" }]))).toEqual({ added: 2, removed: 1 });
});
