import { checkView, expect, test } from "./fixture";
import { addTrigger, narrow } from "./scenes";

test("a pipeline is duplicated, changed by keyboard and deleted", async ({ page, stage, project, open }) => {
  await open({ page: "settings" });
  await page.getByRole("link", { name: "Open Pipelines" }).click();
  await page.getByRole("article", { name: "Fix CI" }).getByRole("button", { name: "Duplicate" }).click();
  const editor = page.getByRole("dialog", { name: "Edit pipeline" });
  const step = (n: number) => editor.getByRole("region", { name: `Step ${n}` });
  await editor.getByLabel("Pipeline name").fill("Fix and lint");
  await step(1).getByLabel("Step name").clear();
  await page.keyboard.type("Mend");
  await expect(step(2).getByRole("textbox", { name: "Prompt" })).toContainText("steps.mend");

  await editor.getByRole("button", { name: "Command" }).press("Enter");
  await page.keyboard.type("Lint");
  await step(3).getByRole("button", { name: "Move up" }).press("Enter");
  await expect(step(2).getByRole("button", { name: "Move up" })).toBeFocused();
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(step(2).getByRole("alert")).toContainText("Write a command");
  await page.keyboard.type("make lint");
  const prompt = step(3).getByRole("textbox", { name: "Prompt" });
  await prompt.fill("{{steps.push}}");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(step(3).getByRole("alert")).toContainText("not a field");
  await checkView(page, "pipeline-editor");
  await prompt.fill("Check {{task}} and ");
  await page.keyboard.type("{{li");
  await page.getByRole("option", { name: "steps.lint" }).click();
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(editor).toBeHidden();
  const saved = await stage.call("pipelines.get", { id: "Fix and lint" });
  expect(saved.steps).toMatchObject([
    { name: "Mend" },
    { name: "Lint", command: "make lint" },
    { prompt: "Check {{task}} and {{steps.lint}}", review: { backTo: "Mend" } },
    { kind: "push" },
  ]);

  const pipelines = [
    { name: "Docs", project: "api", steps: [{ name: "Build", kind: "command", command: "make docs" }] },
  ];
  await stage.call("backup.apply", {
    text: JSON.stringify({ format: "switchboard-settings", version: 1, pipelines }),
  });
  const docs = page.getByRole("article", { name: "Docs" });
  await expect(docs).toContainText("make docs");
  await page.setViewportSize(narrow);
  await checkView(page, "pipelines");
  await docs.getByRole("button", { name: "Approve" }).click();
  await expect(docs).not.toContainText("make docs");

  await addTrigger(stage, project.id, { name: "Bugs", runs: { pipeline: saved.id } });
  await page.getByRole("article", { name: "Fix and lint" }).getByRole("button", { name: "Delete" }).click();
  await expect(page.getByRole("alertdialog").getByRole("listitem")).toHaveText("api › Bugs");
  await page.getByRole("alertdialog").getByRole("button", { name: "Delete" }).click();
  await open({ page: "project", id: project.id, tab: "triggers" });
  await expect(page.getByRole("article", { name: "Bugs" })).toContainText("Its pipeline was deleted");
});

test("Run as leads to a trigger, and starts a run", async ({ page, stage, project, open }) => {
  await open({ page: "new", projectId: project.id });
  const task = page.getByRole("textbox", { name: "What should Claude do?" });
  async function runAs(name: string) {
    await task.fill("Mend the export.");
    await page.getByRole("button", { name: /^Run as/ }).click();
    await page.getByRole("menuitemradio", { name }).click();
  }
  await runAs("Fix CI");
  await page.getByRole("switch", { name: "Run without stopping for me" }).click();
  await checkView(page, "run-as");
  await page.getByRole("button", { name: "More ways to start" }).click();
  await page.getByRole("menuitem", { name: "Start when…" }).click();
  const editor = page.getByRole("dialog", { name: "New trigger" });
  await editor.getByRole("switch", { name: "Open the pull request without me" }).click();
  await editor.getByRole("switch", { name: "Follow-up" }).click();

  await editor.getByRole("button", { name: "Pipelines…" }).click();
  await page.getByRole("button", { name: "New pipeline" }).click();
  await page.getByLabel("Pipeline name").fill("Gated");
  await page.getByRole("switch", { name: "Wait for me" }).click();
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(page.getByRole("article", { name: "Gated" })).toContainText("waits");
  await page.getByRole("button", { name: "Back to the trigger" }).click();

  await expect(editor.getByRole("button", { name: "Pipeline: Fix CI" })).toBeFocused();
  await expect(editor.getByRole("textbox", { name: "Task" })).toHaveText("Mend the export.");
  await expect(editor).toContainText("run Fix CI in a new worktree, without stopping for you. Open the pull request");
  await editor.getByRole("button", { name: /^Limits/ }).click();
  await editor.getByLabel("Runs at a time").fill("2");
  await checkView(page, "editor-pipeline");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(page.getByRole("article")).toContainText("without stoppingopens pull requestsfollows upRuns Fix CI");
  expect((await stage.call("triggers.list", {})).items).toMatchObject([
    { runs: { pipeline: "fix-ci", unattended: true, autoPush: true }, followUps: 3, atOnce: 2 },
  ]);

  await open({ page: "new", projectId: project.id });
  await runAs("Gated");
  await page.getByRole("button", { name: /^Start/ }).click();
  await expect(page).toHaveURL(/#\/session\//);
  expect((await stage.call("sessions.list", {})).items).toMatchObject([{ progress: { pipeline: "Gated" } }]);
});
