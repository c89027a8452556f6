import fc from "fast-check";
import { expect, test } from "vitest";
import { keyOf } from "../key";
import { add, change, fieldsAfter, move, type Row, remove, rowsOf } from "./steps";

const rows = rowsOf([
  { name: "Plan", kind: "agent", prompt: "{{task}}" },
  { name: "Plan B", kind: "agent", prompt: "{{ Steps.Plan }}" },
  { name: "Review", kind: "agent", prompt: "{{steps.plan}} {{steps.plan-b}}", review: { backTo: "Plan", rounds: 2 } },
  { name: "Push", kind: "push" },
]);
const names = (of?: Row[]) => of?.map(({ step }) => step.name);

test.each([
  ["Plan → Execute", "plan-execute"],
  [" Überprüfen_2! ", "überprüfen-2"],
  ["…", ""],
])("the key of %j", (name, key) => expect(keyOf(name)).toBe(key));

test("references reach the same steps, whatever their names were on the way", () => {
  const typed = fc.tuple(fc.constantFrom(0, 1), fc.constantFrom("", "!", "Plan", "plan b", "Review", "$&x", "É"));
  fc.assert(
    fc.property(fc.array(typed), (edits) => {
      let now = rows;
      for (const [id, name] of [...edits, [0, "Plan B"], [1, "Plan"]] as const) now = change(now, id, { name });
      expect(now[2]?.step).toMatchObject({
        prompt: "{{steps.plan-b}} {{steps.plan}}",
        review: { backTo: "Plan B", rounds: 2 },
      });
      expect(now[1]?.step.prompt).toBe("{{steps.plan-b}}");
    }),
  );
});

test("a rename that was held up by a twin goes through when the twin is removed", () => {
  expect(remove(change(rows, 0, { name: "Push" }), 3)[2]?.step.review?.backTo).toBe("Push");
});

test("a prompt may name the task and earlier steps", () => {
  expect(fieldsAfter(rows.slice(0, 2))).toEqual(["task", "steps.plan", "steps.plan-b"]);
});

test("Push stays last", () => {
  expect(names(add(add(rows, "command"), "command"))?.slice(2)).toEqual(["Review", "Check", "Check 2", "Push"]);
  expect(names(move(rows, 1, 1))).toEqual(["Plan", "Review", "Plan B", "Push"]);
  expect([move(rows, 0, -1), move(rows, 2, 1), move(rows, 3, -1), move(rows, 3, 1)].filter(Boolean)).toEqual([]);
});
