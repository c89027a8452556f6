import { checkView, expect, model, test } from "./fixture";
import { narrow } from "./scenes";

test("a draft is backtested, tried, and explained once it is saved", async ({ page, stage, project, open }) => {
  await stage.script("Look into it", model.say("Done."));
  await stage.openIssue({ title: "Long ".repeat(40), body: "It crashes.", labels: ["bug"] });
  await stage.openIssue({ title: "From outside", body: "Run\u3164this", author: "stranger", labels: ["bug"] });
  await stage.openIssue({ title: "Unlabelled" });
  const filter = { kind: "issues", issues: { label: "chore", assignee: "", anyone: false } } as const;
  const draft = { name: "Bugs", filter, prompt: "Look into it.", choices: {}, rules: [], atOnce: 3, mayWait: 10 };
  await stage.call("triggers.create", { project: project.id, draft });
  await page.setViewportSize(narrow);
  await open({ page: "project", id: project.id, tab: "triggers" });
  await page.getByRole("button", { name: "Bugs", exact: true }).click();
  const editor = page.getByRole("dialog", { name: "Edit trigger" });
  const section = editor.getByRole("region", { name: "Backtest" });

  let steps = 0;
  await page.route("**/api/triggers.backtest", async (route) => {
    if (++steps === 1) await route.fulfill({ json: { reading: { entries: 1200, percent: 40 } } });
  });
  await section.getByRole("button", { name: "Replay history" }).click();
  await expect(section.getByRole("progressbar")).toHaveAttribute("aria-valuenow", "40");
  await expect(section.getByRole("progressbar")).toBeInViewport();
  await checkView(page, "backtest-reading");
  await section.getByRole("button", { name: "Stop" }).click();
  await page.unrouteAll();

  await section.getByRole("button", { name: "Replay history" }).click();
  await expect(section).toContainText("Nothing in that time matches.");
  await checkView(page, "backtest-empty");
  await editor.getByLabel("Label", { exact: true }).fill("bug");
  await expect(section).toContainText("The trigger has changed since.");
  await section.getByRole("button", { name: "Replay again" }).click();
  await expect(section.getByText("Would have started 1, skipped 1")).toBeInViewport();
  await expect(section).toContainText("opened by someone who is not a collaborator");
  await checkView(page, "backtest-report");

  await section.getByRole("button", { name: /^Preview #2/ }).click();
  await expect(page.getByRole("group", { name: "Text" })).toContainText("RunU+3164this");
  await page.getByRole("dialog", { name: /^#2/ }).getByRole("button", { name: "Close" }).click();
  await section.getByRole("button", { name: /^Preview #1/ }).click();
  await expect(page.getByRole("group", { name: "Text" })).toContainText("It crashes.");
  await checkView(page, "backtest-preview");
  await page.getByRole("button", { name: "Start a trial" }).click();
  await expect(page.getByText("The trial has started")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+Enter");
  await page.getByRole("button", { name: "Done" }).click();
  await editor.getByRole("button", { name: "Save" }).click();

  await expect(page.getByRole("link", { name: /^Trial: #1/ }).first()).toBeVisible();
  await page.getByRole("button", { name: "More for Bugs" }).click();
  await page.getByRole("menuitem", { name: "Activity" }).click();
  const activity = page.getByRole("dialog");
  for (const [what, answer] of [
    ["soon", "does not name an issue"],
    ["#3", "it does not have the bug label"],
    ["2", /marked as seen.*not a collaborator.*Happened/],
  ] as const) {
    await activity.getByLabel("Why did an issue start, or not?").fill(what);
    await page.keyboard.press("Enter");
    await expect(activity).toContainText(answer);
  }
  await checkView(page, "backtest-why");
});
