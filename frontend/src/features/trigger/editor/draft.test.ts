import { expect, test } from "vitest";
import { firstDraft, withSource } from "./draft";

test("the starting prompt follows the source, and a written one stays", () => {
  const draft = firstDraft("issues", "main");
  expect(withSource(draft, "ci")).toEqual(firstDraft("ci", "main"));
  expect(withSource({ ...draft, prompt: "Mine" }, "ci").prompt).toBe("Mine");
});
