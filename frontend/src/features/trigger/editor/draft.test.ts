import { expect, test } from "vitest";
import { newDraft, withSource } from "./draft";

test("the starting prompt follows the source, and a written one stays", () => {
  const draft = newDraft({}, { repo: "acme/api" });
  expect(withSource(draft, "ci")).toEqual(newDraft({ kind: "ci" }, { repo: "acme/api" }));
  expect(withSource({ ...draft, prompt: "Mine" }, "ci").prompt).toBe("Mine");
});
