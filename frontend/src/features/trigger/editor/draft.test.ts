import { expect, test } from "vitest";
import type { Trigger, TriggerDraft } from "@/api";
import { starters } from "../starters";
import { draftOf, newDraft, toSave, withSource } from "./draft";

const onGitHub = { repo: "acme/api" };

test("the starting prompt follows the source, and a written one stays", () => {
  const draft = newDraft({}, onGitHub);
  expect(withSource(draft, "ci")).toEqual(newDraft({ kind: "ci" }, onGitHub));
  expect(withSource({ ...draft, prompt: "Mine", name: "Mine" }, "ci")).toMatchObject({ prompt: "Mine", name: "Mine" });
});

test.each(starters)("the words of $label do not follow it to another source", (starter) => {
  const other = starter.kind === "ci" ? "issues" : "ci";
  expect(withSource(newDraft(starter, onGitHub), other)).toEqual(newDraft({ kind: other }, onGitHub));
});

test("a new trigger writes nothing and trusts collaborators only", () => {
  const { filter, writes } = toSave(newDraft({}, onGitHub));
  expect(filter).toEqual({ kind: "issues", issues: { label: "switchboard", assignee: "", anyone: false } });
  expect(writes).toBeUndefined();
});

test("without GitHub, a new trigger is a schedule", () => {
  expect(newDraft({}, { repo: "" }).filter.kind).toBe("schedule");
});

test("a saved name goes on following the source, unless it was typed", () => {
  const saved = (name: string) => {
    const draft = { ...newDraft({ kind: "schedule" }, onGitHub), name };
    const rest = { paused: false, pausedReason: "", createdAt: "", busy: 0, waiting: 0, events: 0 };
    return { id: "t", projectId: "p", ...draft, ...rest } satisfies Trigger;
  };
  expect(draftOf(saved("Weekdays at 08:00"), "main").name).toBe("");
  expect(draftOf(saved("Stand-up"), "main").name).toBe("Stand-up");
});

test("choices that the filter hides are not saved", () => {
  const draft = (label: string, assignee: string, anyone = false): TriggerDraft => ({
    ...newDraft({ filter: { kind: "issues", issues: { label, assignee, anyone, trustMyLabel: true } } }, onGitHub),
    writes: { stateLabels: true, assign: true },
  });
  expect(toSave(draft("bug", ""))).toEqual(draft("bug", ""));
  expect(toSave(draft("bug", "me")).writes).toEqual({ stateLabels: true, assign: false });
  expect(toSave(draft("", "me")).filter.issues?.trustMyLabel).toBeUndefined();
  expect(toSave(draft("bug", "", true)).filter.issues?.trustMyLabel).toBeUndefined();
  expect(toSave(withSource(draft("bug", ""), "ci")).writes).toBeUndefined();
});

test("a pipeline's trigger keeps the model, and has no workspace or mode", () => {
  const choices = { workspace: "folder", mode: "plan", model: "opus" } as const;
  expect(toSave(newDraft({ choices, runs: { pipeline: "ship" } }, onGitHub)).choices).toEqual({ model: "opus" });
});
