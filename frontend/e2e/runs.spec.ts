import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { checkView, expect, model, test } from "./fixture";
import { addTrigger, changeSettings, longTitle, narrow } from "./scenes";
import { sessionPage } from "./session-page";

const testCommand = "sh tests/answer.sh";

function runPage(page: Page) {
  const timeline = page.getByRole("navigation", { name: "Timeline" });
  return { ...sessionPage(page), timeline, steps: timeline.getByRole("listitem") };
}

test("an issue becomes a confirmed pull request, followed up until merged", async ({ page, stage, project, open }) => {
  const { card, changes, composer, conversation, reaches, send, steps } = runPage(page);
  await stage.commit("main", {
    answer: "wrong\n",
    "tests/answer.sh": "echo the answer is $(cat answer)\ngrep -q right answer\n",
  });
  await stage.call("projects.update", { id: project.id, commands: { install: "", build: "", test: testCommand } });
  await stage.script("write a short plan", model.plan("Put **right** in `answer`."));
  await stage.script(
    "Carry out this plan",
    model.read("answer"),
    model.write("answer", "right\n"),
    model.say("I changed the answer."),
  );
  await stage.script("Review the work", model.gate("review"), model.verdict(true, "It does what the issue asks."));
  const { id } = await addTrigger(stage, project.id, { runs: { pipeline: "ship" }, followUps: 2 });
  await stage.call("triggers.check", { id });
  await stage.openIssue({ title: "The answer is wrong", labels: ["switchboard"] });
  await stage.call("triggers.check", { id });
  await open();
  const sidebar = page.getByRole("region", { name: "api" });
  const row = sidebar.getByRole("link", { name: /The answer is wrong/ });
  await sidebar.getByRole("link", { name: /^Plan ?: needs you/ }).click();
  await (await card("Claude has a plan")).getByRole("button", { name: "Approve" }).click();

  await expect(row).toContainText("Validate · 3 of 4");
  await expect(row.getByRole("img", { name: "Trigger" })).toBeVisible();
  await expect(steps).toContainText(["Plan: passed", "Execute: passed", "Validate: working", "Push: to come"]);
  await conversation.getByRole("button", { name: /^Prompt Carry out/ }).click();
  await conversation.getByRole("button", { name: "An earlier step’s result" }).click();
  await expect(conversation.getByRole("group", { name: "An earlier step’s result" })).toHaveText(
    "Put **right** in `answer`.",
  );
  await expect(conversation).not.toContainText("step-result");
  await checkView(page, "run-working");
  await page.getByRole("button", { name: "Hide changes" }).click();
  await stage.release("review");

  const tests = await card("Run the tests before and after?");
  await expect(tests).toContainText(testCommand);
  await expect(composer).toHaveAttribute("placeholder", /goes back to Execute/);
  await expect(page.getByRole("button", { name: /^Mode/ })).toHaveCount(0);
  await tests.getByRole("button", { name: "Always for this trigger" }).click();

  const push = await card("Open the pull request?");
  await expect(changes).toContainText("right");
  await expect(push.getByRole("region", { name: "Receipt" })).toContainText("failed before, passes now");
  await push.getByRole("button", { name: /^Before: failed/ }).click();
  await expect(push.getByRole("group", { name: "Output" })).toHaveText("the answer is wrong");
  await push.getByLabel("Title").fill("Put the answer right");
  await checkView(page, "run-push");
  await steps.getByRole("link", { name: /^Plan/ }).click();
  await expect(conversation.getByRole("heading", { name: "Plan", exact: true })).toBeInViewport();
  expect(await stage.pulls()).toEqual([]);
  await (await card("Open the pull request?")).getByLabel("Commit message").press("ControlOrMeta+Enter");
  await reaches("Finished");
  expect(await stage.pulls()).toMatchObject([
    { Title: "Put the answer right", Body: expect.stringContaining("failed before, passes now") },
  ]);
  expect((await stage.call("triggers.get", { id })).rules).toEqual([`Bash(${testCommand})`]);
  await steps.getByRole("link", { name: /^Plan/ }).click();
  await expect(conversation.getByRole("heading", { name: "Plan", exact: true })).toBeInViewport();

  await stage.script(
    "Carry out this plan",
    model.read("answer"),
    model.write("answer", "quite right\n"),
    model.say("Done."),
  );
  await stage.requestChanges(2, "Say how right it is.");
  await changeSettings(stage, { checkSeconds: 1 });
  await expect(page.locator("main header")).toContainText("1 follow-up");
  await row.click();
  const update = await card("Push this work?");
  await expect(changes).toContainText("quite right");
  await checkView(page, "run-follow-up");
  await update.getByRole("button", { name: /^Push/ }).click();
  await reaches("Finished");
  await stage.merge(2);
  await expect(conversation).toContainText("Pull request #2 was merged.");
  await checkView(page, "run-merged");
  await stage.script("Carry out this plan", model.fail(400, "The request was refused."));
  await send("One more thing");
  await reaches("Failed");
  await expect(conversation.getByRole("button", { name: "Retry step" })).toBeVisible();
  await expect(conversation.getByText("The request was refused.")).toHaveCount(1);
  await conversation.getByRole("button", { name: "Archive" }).click();
  await expect(conversation).toContainText("This session is archived.");
});

test("a run that finds fault is retried, skipped, sent back and stopped", async ({ page, stage, project, open }) => {
  const { card, changes, choose, conversation, reaches, steps } = runPage(page);
  await stage.commit("main", { "tests/answer.sh": "echo expected right\nfalse\n", "tests/old.sh": "true\n" });
  await stage.call("projects.update", { id: project.id, commands: { install: "", build: "", test: testCommand } });
  const { id: pipeline } = await stage.call("pipelines.save", {
    definition: {
      name: "Careful",
      steps: [
        { name: "Execute", kind: "agent", prompt: "Carry out {{task}}" },
        {
          name: "Validate",
          kind: "agent",
          prompt: "Judge it",
          readOnly: true,
          review: { backTo: "Execute", rounds: 1 },
        },
        { name: "Tidy", kind: "command", command: "rm -f tests/old.sh", wait: true },
        { name: "Push", kind: "push" },
      ],
    },
  });
  await stage.script("Carry out", model.say("Done."));
  await stage.script("Judge it", model.verdict(false, "The order is still lost in `order.go`."));
  const { id } = await stage.call("sessions.start", { project: project.id, prompt: longTitle, runs: { pipeline } });
  await page.setViewportSize(narrow);
  await open({ page: "session", id });
  await reaches("Failed");
  await expect(steps).toContainText(["Execute: passed2 rounds", "Validate: failed2 rounds", "to come", "to come"]);
  await expect(conversation.getByRole("heading", { name: "Validate · round 2" })).toBeVisible();
  await expect(conversation).toContainText("The order is still lost in order.go.");
  await expect(conversation).toContainText("its rounds (1) are used up");
  await checkView(page, "run-failed-narrow");

  await conversation.getByRole("button", { name: "Skip step" }).click();
  await expect(await card("Tidy is ready to start")).toContainText("rm -f tests/old.sh");
  await checkView(page, "run-step-narrow");
  await page.keyboard.press("ControlOrMeta+Enter");
  const tests = await card("Run the tests before and after?");
  await checkView(page, "run-tests-narrow");
  await tests.getByRole("button", { name: "Run once" }).click();
  const push = await card("Open the pull request?");
  await expect(push.getByText("Tests: still fails.")).toBeInViewport();
  await expect(push.getByRole("group", { name: "Deleted test files" })).toHaveText("tests/old.sh");
  await checkView(page, "run-push-narrow");
  await push.getByRole("button", { name: "Show the diff" }).click();
  await expect(changes).toContainText("tests/old.sh");
  await page.getByRole("button", { name: "Hide changes" }).click();

  await stage.script("Carry out", model.hang());
  await page.keyboard.press("Escape");
  await expect(push.getByRole("button", { name: "Send back" })).toBeDisabled();
  await push.getByLabel("What should Execute change?").fill("Keep the old test");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(steps.first()).toContainText("Execute: working3 rounds");
  await expect(conversation).toContainText("Keep the old test");
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(conversation.getByRole("button", { name: "Continue" })).toBeVisible();
  await checkView(page, "run-stopped-narrow");
  await choose("Steps", "Retry Execute");
  await expect(steps.first()).toContainText("Execute: working4 rounds");
  expect(await stage.pulls()).toEqual([]);
});

test("a command that was cut short says once why it asks again", async ({ page, stage, project, open }) => {
  const { card } = runPage(page);
  const { id: pipeline } = await stage.call("pipelines.save", {
    definition: {
      name: "Release",
      steps: [{ name: "Deploy", kind: "command", command: "touch begun; tail -f /dev/null", wait: true }],
    },
  });
  const { id } = await stage.call("sessions.start", { project: project.id, prompt: "Release", runs: { pipeline } });
  await open({ page: "session", id });
  await (await card("Deploy is ready to start")).getByRole("button", { name: "Continue" }).click();
  const { path } = await stage.call("sessions.get", { id });
  await expect.poll(() => existsSync(join(path, "begun"))).toBe(true);
  await page.goto("about:blank");
  await stage.stopEngine();
  await stage.startEngine();
  await open({ page: "session", id });
  await expect((await card("Deploy is ready to start")).getByText("part of its work")).toHaveCount(1);
});
