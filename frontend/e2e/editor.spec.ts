import { checkView, expect, test } from "./fixture";
import { narrow } from "./scenes";

test("a first run leads from a ready-made prompt to a trigger", async ({ page, stage, open }) => {
  await open();
  await page.getByRole("button", { name: /^Update dependencies every Monday/ }).click();
  await page.getByLabel("Folder").fill(stage.checkout);
  await page.keyboard.press("Enter");
  const editor = page.getByRole("dialog", { name: "New trigger" });
  await expect(editor).toContainText("Every Mon at 08:00, start a session");
  await editor.getByRole("button", { name: "Create trigger" }).click();
  await expect(page.getByRole("article", { name: "Update dependencies" })).toContainText(
    /Every Mon at 08:00.*next Mon/,
  );

  await page.getByRole("button", { name: "New trigger" }).click();
  const prompt = editor.getByRole("textbox", { name: "Prompt" });
  await prompt.fill("My own words");
  await editor.getByRole("button", { name: "Ready-made prompts" }).click();
  await page.getByRole("menuitem", { name: "Fix CI" }).click();
  await expect(prompt).toContainText("Find out why event.workflow fails");
  await expect(editor.getByRole("heading", { level: 3 })).toContainText([
    "1When should it start?",
    "2Which runs?",
    "3Only if",
    "4What does it start?",
    "5Limits",
  ]);
  await prompt.press("ControlOrMeta+z");
  await expect(prompt).toHaveText("My own words");
  await editor.getByRole("switch", { name: "Only my commits" }).click();
  await editor.getByRole("button", { name: "Create trigger" }).click();
  await expect(page.getByRole("article", { name: "CI fails on main" })).toContainText("only my commits");
});

test("Start when… makes a trigger that writes to GitHub only when told to", async ({ page, stage, project, open }) => {
  await open({ page: "new", projectId: project.id });
  await page.getByRole("textbox", { name: "What should Claude do?" }).fill("Solve {{event.nope}}");
  await page.getByRole("button", { name: "More ways to start" }).click();
  await page.getByRole("menuitem", { name: "Start when…" }).click();
  const editor = page.getByRole("dialog");
  await expect(editor.getByRole("heading", { level: 3 })).toContainText([
    "1When should it start?",
    "2Which issues?",
    "3What happens on GitHub? Nothing: no labels, no assignee",
    "4Only if Always",
    "5What does it start?",
    "6Limits 3 at a time, 10 may wait",
  ]);
  const warning = editor.getByText(
    "acme/api has 2 collaborators. Everyone’s switchboard issues will start here. Pick Both, or turn on state labels in 3.",
  );
  await expect(warning).toBeVisible();
  await expect(editor).toContainText("Issues that match now are marked as seen. Only new ones start a session.");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(editor.getByRole("alert")).toContainText("event.nope");
  await editor.getByRole("textbox", { name: "Prompt" }).fill("Solve it.");

  const fold = editor.getByRole("button", { name: /^What happens on GitHub/ });
  const assign = editor.getByRole("switch", { name: "Assign the issue to me when work starts" });
  await expect(assign).toBeHidden();
  await fold.click();
  await editor.getByRole("switch", { name: "Keep a state label on the issue" }).click();
  await expect(warning).toBeHidden();
  await expect(editor.getByRole("row")).toContainText(["When", ": working", ": needs input", ": pr open", ": failed"]);
  await assign.click();
  await editor.getByRole("switch", { name: "Trust an issue that I labelled myself" }).click();
  await checkView(page, "editor-github");
  await editor.getByRole("radio", { name: "Both" }).click();
  await expect(assign).toBeHidden();
  await editor.getByRole("radio", { name: "With a label" }).click();

  await page.setViewportSize(narrow);
  await editor.getByRole("button", { name: "Rename" }).click();
  const failed = editor.getByLabel("Label for failed");
  await failed.fill("switchboard");
  await fold.click();
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(editor.getByRole("alert")).toContainText("is used twice");
  await expect(failed).toBeFocused();
  await expect(editor.getByRole("alert")).toBeInViewport();
  await checkView(page, "editor-rename");
  await failed.fill("stuck");
  await page.keyboard.press("ControlOrMeta+Enter");

  const card = page.getByRole("article");
  await expect(card).toContainText("switchboardtrusts my labelstate labelsassigns me");
  expect((await stage.call("triggers.list", {})).items).toMatchObject([
    {
      filter: { issues: { trustMyLabel: true } },
      writes: { stateLabels: true, assign: true, labels: { failed: "stuck" } },
    },
  ]);
  await card.getByRole("button", { name: /^More/ }).click();
  await expect(page.getByRole("menuitem")).toHaveText(["Edit…", "Check now", "Pause", "Activity", "Delete"]);
  await page.getByRole("menuitem", { name: "Edit…" }).click();
  await expect(editor.getByRole("row").last()).toContainText("stuck");
  await editor.getByRole("radio", { name: "Assigned to me" }).click();
  await editor.getByRole("button", { name: "Save" }).click();
  await expect(card).toContainText("assigned to @maintainerstate labelsNew worktree");
});
