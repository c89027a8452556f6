import { checkView, expect, model, test } from "./fixture";
import { addTrigger, longTitle, narrow } from "./scenes";

test("a trigger made by keyboard starts sessions for labelled issues", async ({ page, stage, project, open }) => {
  await stage.script("Pinned sessions", model.bash("touch pinned.txt"));
  await stage.script("Add a dark theme", model.question("Which shade?", "Black", "Grey"));
  await stage.openIssue({ title: "Retry uploads after a timeout", labels: ["switchboard"] });
  await open();
  await page.getByRole("button", { name: "New trigger" }).press("Enter");
  const editor = page.getByRole("dialog", { name: "New trigger" });
  await expect(editor).toContainText(
    "When an issue gets the switchboard label, start a session in a new worktree. Up to 3 at once.",
  );
  await expect(editor).toContainText("acme/api has 2 collaborators.");
  const top = async (name: RegExp) => (await editor.getByRole("button", { name }).boundingBox())?.y;
  await expect(editor.getByRole("button", { name: /^Effort:/ })).toBeVisible();
  await expect(async () => expect(await top(/^Mode:/), "the chips share a line").toBe(await top(/^Agent:/))).toPass({
    timeout: 30_000,
  });
  await checkView(page, "editor-issues");

  await editor.getByRole("radio", { name: "Both" }).click();
  await expect(editor).toContainText("@maintainer signed in to gh");
  await editor.getByRole("textbox", { name: "Label" }).fill("");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(editor.getByRole("alert")).toHaveText("Type the label that should start a session.");
  await editor.getByRole("button", { name: "Assignee: Me" }).click();
  await page.getByRole("menuitemradio", { name: "Someone else…" }).click();
  await editor.getByRole("textbox", { name: "Login" }).fill("teammate");
  await expect(editor).toContainText("When an issue is assigned to @teammate");
  await editor.getByRole("radio", { name: "With a label" }).click();

  await editor.getByRole("button", { name: /^Limits/ }).press("Enter");
  await editor.getByLabel("Sessions at a time").fill("11");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(editor.getByRole("alert")).toContainText("from 1 to 10");
  await editor.getByLabel("Sessions at a time").fill("1");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(editor).toBeHidden();

  const card = page.getByRole("article", { name: "Issues for you" });
  const event = (title: string) => card.getByRole("listitem").filter({ hasText: title });
  await stage.openIssue({ title: longTitle, labels: ["switchboard"] });
  await card.getByRole("button", { name: "Check now" }).click();
  await expect(page.getByText("Checked Issues for you.")).toBeVisible();
  await expect(event("Pinned")).toContainText("Needs you");
  await stage.openIssue({ title: "Export drops the time zone", labels: ["switchboard"] });
  await stage.label(await stage.openIssue({ title: "Add a dark theme", author: "stranger" }), "switchboard");
  await card.getByRole("button", { name: "Check now" }).click();
  await expect(event("Export")).toContainText("Waiting for a slot");
  await expect(event("dark theme")).toContainText("Skipped");
  await expect(card).toContainText("1 waiting1 of 1 busy");
  await expect(page.getByText(/Watching 1 repo · \$\d+\.\d\d today/)).toBeVisible();
  await addTrigger(stage, project.id, {
    filter: { kind: "ci", ci: { branch: "", workflows: ["test", "lint"], cancelled: false } },
    choices: { model: "opus" },
  });
  await expect(page.getByRole("article", { name: "CI fails on main" })).toBeVisible();
  await checkView(page, "triggers");

  await card.getByRole("button", { name: "Show all 4" }).click();
  await expect(event("Retry uploads")).toContainText("Seen");
  await page.setViewportSize(narrow);
  await event("dark theme").getByRole("button", { name: "Start anyway" }).click();
  await expect(event("dark theme")).toContainText("Needs you");
  await expect(card).toContainText("2 busy");
  await checkView(page, "triggers-narrow");

  await page.getByRole("link", { name: "Needs you 2" }).click();
  await expect(page.getByRole("main").getByRole("listitem")).toContainText(["Which shade?", "touch pinned.txt"]);
  await checkView(page, "needs-you");
  await page.keyboard.press("ControlOrMeta+j");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Add a dark theme");
  await page.keyboard.press("ControlOrMeta+j");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Pinned sessions");
});

test("a CI trigger is written, refused, edited, paused and deleted", async ({ page, stage, project, open }) => {
  await stage.addWorkflow("test");
  await stage.addWorkflow("lint");
  await stage.script("Repair", model.say("Fixed."));
  await open();
  await page.getByRole("button", { name: /^Fix CI/ }).click();
  const editor = page.getByRole("dialog");
  const name = editor.getByRole("textbox", { name: "Name" });
  await editor.getByRole("button", { name: "test", exact: true }).click();
  await editor.getByLabel("Branch", { exact: true }).fill("a b");
  await expect(name).toHaveAttribute("placeholder", "CI fails on a b");

  const prompt = editor.getByRole("textbox", { name: "Prompt" });
  await prompt.press("ControlOrMeta+a");
  await page.keyboard.type("Repair {{");
  await expect(page.getByRole("option", { name: "event.commit" })).toBeVisible();
  await page.keyboard.press("Escape");
  await page.keyboard.type("wo");
  await expect(page.getByRole("option")).toHaveText(["event.workflow"]);
  await page.getByRole("option").click();
  await expect(prompt).toHaveText("Repair event.workflow");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(editor.getByRole("alert")).toContainText("cannot be a branch's name");
  await expect(editor.getByLabel("Branch", { exact: true })).toBeFocused();
  await editor.getByLabel("Branch", { exact: true }).fill("");

  await editor.getByRole("button", { name: /^May run without asking/ }).click();
  await editor.getByLabel("New rule").fill("Bash");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(editor.getByRole("alert")).toContainText("any command");
  await checkView(page, "editor-ci");
  await editor.getByRole("button", { name: "Remove Bash" }).click();
  await page.keyboard.type("Bash(go test *)");
  await editor.getByRole("button", { name: "Mode: Ask first" }).click();
  await page.getByRole("menuitemradio", { name: "Accept edits" }).click();
  await editor.getByRole("button", { name: "Create trigger" }).click();

  const card = page.getByRole("article");
  await expect(card).toContainText("New worktree · Accept edits · checked");
  expect((await stage.call("triggers.list", { project: project.id })).items).toMatchObject([
    {
      name: "CI fails on main",
      prompt: "Repair {{event.workflow}}",
      rules: ["Bash(go test *)"],
      filter: { ci: { branch: "", workflows: ["test"] } },
    },
  ]);
  await stage.failRun({ workflow: "test" }, "FAIL TestExport");
  await card.getByRole("button", { name: "Check now" }).click();
  await expect(page.getByRole("link", { name: /^Fix test on main Trigger Finished/ })).toBeVisible();

  await card.getByRole("button", { name: "CI fails on main", exact: true }).click();
  await name.fill("Keep main green");
  await page.keyboard.press("Escape");
  await page.getByRole("alertdialog").getByRole("button", { name: "Cancel" }).click();
  await editor.getByRole("button", { name: "Save" }).click();
  await expect(card.getByRole("heading")).toHaveText("Keep main green");

  await stage.setAccess(false);
  await card.getByRole("button", { name: "Check now" }).click();
  await expect(card).toContainText("acme/api");
  await stage.setAccess(true);
  await card.getByRole("switch").click();
  await expect(card).toContainText("Paused");
  await card.getByRole("button", { name: /^More/ }).click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await expect(card).toBeHidden();
  await page.getByRole("button", { name: "Undo" }).click();
  await card.getByRole("link", { name: "Open" }).click();
  await expect(page.getByText("Fixed.")).toBeVisible();
});

test("a claimed issue says why it was skipped, and its session says who has it", async ({
  page,
  stage,
  project,
  open,
}) => {
  await stage.script("Pinned sessions", model.question("Which order?", "Newest", "Oldest"));
  const { id } = await addTrigger(stage, project.id, { writes: { stateLabels: true, assign: false } });
  const number = await stage.openIssue({ title: longTitle, labels: ["switchboard: working", "switchboard"] });
  await page.setViewportSize(narrow);
  await open();
  const checking = page.getByRole("button", { name: "Checking…" });
  await page.route("**/api/triggers.check", (route) => checking.waitFor().then(() => route.continue()));
  await page.getByRole("button", { name: "Check now" }).click();
  await expect(page.getByText("Checked Issues for you.")).toBeVisible();
  const event = page.getByRole("list", { name: "Events" }).getByRole("listitem");
  await expect(event).toContainText(/another computer works on it.*Skipped/);
  await checkView(page, "triggers-claimed");
  await event.getByRole("button", { name: "Start anyway" }).click();
  await event.getByRole("link", { name: "Open" }).click();
  await expect(page.getByRole("button", { name: "Skip…" })).toBeEnabled();
  await stage.assign(number, "teammate");
  await stage.call("triggers.check", { id });
  await expect(page.locator("header").getByText("Now assigned to @teammate")).toBeVisible();
  await checkView(page, "session-reassigned");
});
