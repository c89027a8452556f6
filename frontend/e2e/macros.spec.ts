import { join } from "node:path";
import type { MacroStep } from "../src/api/ops.gen";
import { checkView, expect, test } from "./fixture";
import { addTrigger, longTitle, narrow } from "./scenes";

const everything = join(
  import.meta.dirname,
  "../../build/tools/node_modules/@modelcontextprotocol/server-everything/dist/index.js",
);

test("a macro is built, tried and run without a project", async ({ page, stage, open }) => {
  await stage.call("servers.add", { name: "demo", command: [process.execPath, everything], env: [], headers: [] });
  await page.setViewportSize({ width: 900, height: 900 });
  await open({ page: "macros" });
  await expect(page.getByText("No macros yet")).toBeVisible();
  await checkView(page, "macros-empty");

  await page.getByRole("button", { name: "New macro" }).click();
  const editor = page.getByRole("dialog", { name: "New macro" });
  await expect(editor.getByRole("radio", { name: "Issues for you" })).toBeDisabled();
  await editor.getByRole("textbox", { name: "Name", exact: true }).fill("Shout");
  await editor.getByRole("button", { name: "Create macro" }).click();
  await expect(editor.getByRole("alert")).toHaveText("Add at least one step.");
  async function add(kind: string) {
    await editor.getByRole("button", { name: "Add a step" }).click();
    await page.getByRole("menuitem", { name: kind }).click();
    return editor.getByRole("region", { name: /^Step \d/ }).last();
  }

  await editor.getByRole("button", { name: "Only if" }).click();
  await editor.getByRole("button", { name: "An MCP resource says" }).click();
  await editor.getByRole("textbox", { name: "Resource" }).fill("demo://resource/dynamic/text/1");
  await editor.getByRole("textbox", { name: "Says" }).fill('text != ""');
  await expect(editor.getByText("Right now: true")).toBeVisible();
  await checkView(page, "macro-only-if");

  const call = await add("Call an MCP tool");
  await call.getByRole("button", { name: "Tool: Pick one" }).click();
  await page.getByRole("menuitemradio", { name: "echo", exact: true }).click();
  await expect(call.getByLabel("Arguments")).toHaveValue(/"message": ""/);
  await call.getByLabel("Arguments").fill('{"message": "{{event.title}}"}');
  const command = await add("Run a command");
  await command.getByLabel("Program").fill("sh");
  for (const argument of ["-c", "tr a-z A-Z {{steps.call}}"]) {
    await command.getByRole("button", { name: "Add argument" }).click();
    await page.keyboard.insertText(argument);
  }
  await editor.getByRole("button", { name: "Test run" }).click();
  await expect(command.getByRole("alert")).toContainText("sh would run {{steps.call}} as code");
  await checkView(page, "macro-editor");
  await command.getByRole("textbox", { name: "Argument 2" }).fill("tr a-z A-Z");
  await command.getByLabel("Input").focus();
  await command.getByRole("button", { name: "steps.call" }).click();
  await expect(command.getByLabel("Input")).toHaveValue("{{steps.call}}");
  await editor.getByRole("button", { name: "Test run" }).click();
  await expect(editor.getByRole("region", { name: "Test run" })).toContainText('{"message":"Run by hand"}');
  await checkView(page, "macro-test");
  await editor.getByRole("button", { name: "Create macro" }).click();
  await expect(page.getByText("No macro has run yet.")).toBeVisible();
  // The list can hear of the macro before the editor does, and no command runs under an editor.
  await expect(editor).toBeHidden();

  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("combobox").fill("run a macro");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("option", { name: /Shout/ })).toBeVisible();
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: /Shout.*Finished/ }).click();
  await expect(page.getByRole("group", { name: "Result of step 2" })).toHaveText("ECHO: RUN BY HAND");
  await checkView(page, "macro-run");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("link", { name: /Shout.*Finished/ })).toBeFocused();
});

test("an unseen command waits for approval, and a run is stopped", async ({ page, stage, project, open }) => {
  const steps: MacroStep[] = [
    { kind: "command", command: "tail", args: ["-f", "/dev/null"], unapproved: true },
    { kind: "session", prompt: "Work on {{event.title}}" },
  ];
  const macro = await addTrigger(stage, project.id, { name: longTitle, steps });
  await stage.openIssue({ title: longTitle, labels: ["switchboard"] });
  await stage.call("triggers.check", { id: macro.id });
  await page.setViewportSize(narrow);
  await open({ page: "macros" });
  const card = page.getByRole("article");
  await expect(card.getByRole("listitem")).toContainText("not approved");
  await checkView(page, "macros-unapproved");
  await card.getByRole("button", { name: "Review…" }).click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("/dev/null");
  await checkView(page, "macro-approval");
  await dialog.getByRole("button", { name: "Approve" }).click();
  await card.getByRole("button", { name: "Start anyway" }).click();
  await card.getByRole("link", { name: "Open", exact: true }).click();
  await expect(dialog.getByRole("listitem").first()).toContainText("Working");
  await dialog.getByRole("button", { name: "Stop" }).click();
  await expect(dialog.getByRole("listitem")).toContainText([/Stopped/, /Not run/]);
  await page.keyboard.press("Escape");
  await expect(card.getByRole("listitem")).toContainText("Stopped");
  await checkView(page, "macros");
  for (const [item, shows] of [
    ["Test run", "Would run"],
    ["Activity", "Activity of"],
  ] as const) {
    await card.getByRole("button", { name: /^More for/ }).click();
    await page.getByRole("menuitem", { name: item }).click();
    await expect(dialog).toContainText(shows);
    await dialog.getByRole("button", { name: "Close" }).click();
  }
  await card.getByTitle("Edit").click();
  await page.getByRole("textbox", { name: "Prompt" }).scrollIntoViewIfNeeded();
  await checkView(page, "macro-session-step");
});

test("the editor saves a job, an Only if and a budget", async ({ page, stage, project, open }) => {
  await open({ page: "project", id: project.id, tab: "triggers" });
  await page.getByRole("button", { name: /^Fix CI/ }).click();
  const editor = page.getByRole("dialog");
  await expect(editor.getByRole("switch", { name: "One session for one problem" })).toBeChecked();
  await editor.getByRole("button", { name: "Only if" }).click();
  await editor.getByRole("button", { name: "An expression over the event" }).click();
  await page.keyboard.insertText('event.workflw == "test"');
  await editor.getByRole("button", { name: "Limits" }).click();
  await editor.getByLabel("Dollars a session").fill("2.5");
  await checkView(page, "editor-budget");
  await editor.getByRole("button", { name: "Create trigger" }).click();
  await expect(editor.getByRole("alert")).toContainText("workflw");
  await checkView(page, "editor-only-if");
  await editor.getByLabel("Expression").fill('event.workflow == "test"');
  await editor.getByRole("button", { name: "Create trigger" }).click();
  const card = page.getByRole("article");
  await expect(card).toContainText("1 condition");
  const saved = async () => (await stage.call("triggers.list", {})).items[0];
  expect(await saved()).toMatchObject({ oneProblem: true, budget: { sessionUsd: 2.5 } });

  await card.getByTitle("Edit").click();
  await editor.getByRole("radio", { name: "A job" }).click();
  await editor.getByRole("textbox", { name: "What the agent should do" }).fill("Look at it.");
  await editor.getByLabel("Session label").fill("review");
  await editor.getByRole("switch", { name: "Enabled" }).click();
  await checkView(page, "editor-job");
  await editor.getByRole("button", { name: "Save" }).click();
  await expect(card).toContainText("Makes a job for a session labelled review");
  await expect(card.getByRole("switch")).not.toBeChecked();
  expect(await saved()).toMatchObject({ onlyIf: [{ expression: 'event.workflow == "test"' }] });
});
