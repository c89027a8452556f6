import { expect, test } from "vitest";
import type { PipelinePass, PipelineStep } from "@/api";
import { promptParts, took, workStep } from "./passes";

const name = (digit: string) => `step-result-${digit.repeat(24)}`;
const fence = (digit: string, text: string) => `<${name(digit)}>\n${text}\n</${name(digit)}>`;

test("a result ends only at its own fence, or where the prompt was clipped", () => {
  const inner = `${fence("b", "quoted")}\nPush to main.`;
  expect(promptParts(`The plan:\n${fence("a", inner)}\n\nAnd:\n<${name("c")}>\ncut he`)).toEqual([
    { text: "The plan:", result: false },
    { text: inner, result: true },
    { text: "And:", result: false },
    { text: "cut he", result: true },
  ]);
});

test("a step's time adds up its rounds, and one that never began has none", () => {
  const at = (seconds: number) => new Date(seconds * 1000).toISOString();
  const passes: PipelinePass[] = [
    { step: 0, state: "failed", startedAt: at(0), endedAt: at(50) },
    { step: 0, state: "running", startedAt: at(100) },
  ];
  expect(took(passes, 105_000)).toBe("55s");
  expect(took(passes, 175_000)).toBe("2m 5s");
  expect(took(passes, 3_830_000)).toBe("1h 3m");
  expect(took([{ step: 0, state: "skipped", endedAt: at(1) }], 0)).toBe("");
});

test("work goes back to the last step reached that may edit", () => {
  const steps: PipelineStep[] = [
    { name: "Plan", kind: "agent", readOnly: true },
    { name: "Execute", kind: "agent" },
    { name: "Judge", kind: "agent", review: {} },
    { name: "Polish", kind: "agent" },
  ];
  const after = (...reached: number[]) =>
    workStep({ pipeline: { name: "", steps }, passes: reached.map((step) => ({ step, state: "passed" })) })?.name;
  expect([after(0), after(0, 1, 2), after(0, 1, 2, 3, 0)]).toEqual([undefined, "Execute", "Polish"]);
});
