import { checkView, expect, model, test } from "./fixture";
import { sessionPage } from "./session-page";

const source = `package export

func sortKey(r Row) time.Time {
\treturn r.At
}

func formatTime(r Row) string {
\treturn r.At.UTC().Format(layout)
}
`;

test("a trigger's session asks, is answered by keyboard, and ends as a pull request", async ({
  page,
  stage,
  project,
  open,
}) => {
  const view = sessionPage(page);
  await stage.commit("main", { "export/format.go": source });
  await stage.addWorkflow("CI");
  await stage.script(
    "Find out why",
    model.say(
      "The log ends at `TestExportKeepsZone`: it expects `+02:00` and gets `Z`. The last commit converts every time to UTC.",
    ),
    model.read("export/format.go"),
    model.edit("export/format.go", "return r.At\n", "return r.At.UTC()\n"),
    model.edit("export/format.go", "UTC().Format", "Format"),
    model.say(
      "Sorting needs UTC, the output does not. I moved the conversion into the sort key and will run the tests.",
    ),
    model.bash("git tag checked"),
    model.bash("git tag \u202Egnp.exe"),
    model.bash("git config user.note fixed"),
    model.say("The tests pass."),
  );
  const trigger = await stage.call("triggers.create", {
    project: project.id,
    draft: {
      name: "CI fails on main",
      filter: { kind: "ci", ci: { branch: "main", workflows: [], cancelled: false } },
      prompt: "Find out why the run fails and fix the cause. Do not weaken the test.",
      choices: { mode: "acceptEdits" },
      rules: [],
      atOnce: 1,
      mayWait: 1,
    },
  });
  await stage.failRun({ workflow: "CI", branch: "main" }, "--- FAIL: TestExportKeepsZone\nwant +02:00, got Z\n");
  await stage.call("triggers.check", { id: trigger.id });
  await open();
  await page
    .getByRole("link", { name: /Needs you ·/ })
    .first()
    .click();

  const card = await view.card("Claude wants to run a command");
  await expect(page.getByText("Started by CI fails on main")).toBeVisible();
  await expect(view.changes.getByText("return r.At.Format(layout)")).toBeVisible();
  await checkView(page, "session");

  await view.conversation.getByRole("button", { name: /^Context: / }).click();
  await expect(view.conversation.getByText("want +02:00, got Z")).toBeVisible();
  await view.conversation.getByRole("button", { name: /^Context: / }).click();

  await test.step("the keys that send a message answer nothing", async () => {
    await view.composer.press("Enter");
    await view.composer.fill("half a thought");
    await view.composer.press("ControlOrMeta+Enter");
    await view.composer.clear();
    await expect(card.getByText("git tag checked", { exact: true })).toBeVisible();
    await expect(card.getByRole("button", { name: "Allow" })).toBeEnabled();
  });

  await test.step("a press at the moment that the next card appears is ignored", async () => {
    await page.evaluate(() => {
      new MutationObserver((_, observer) => {
        if (!document.querySelector("[aria-label^='Claude wants'] mark")) return;
        observer.disconnect();
        const mod = navigator.userAgent.includes("Mac") ? "metaKey" : "ctrlKey";
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", [mod]: true, bubbles: true }));
      }).observe(document.body, { childList: true, subtree: true });
    });
    await page.keyboard.press("ControlOrMeta+Enter");
    await expect(card.getByText("U+202E").first()).toBeVisible();
    await view.card("Claude wants to run a command");
  });

  await page.keyboard.press("Escape");
  await page.keyboard.type("That name is disguised.");
  await checkView(page, "session-deny");
  await page.keyboard.press("ControlOrMeta+Enter");

  await expect(card.getByText("git config user.note fixed", { exact: true })).toBeVisible();
  const shown = await card.locator("p code").allTextContents();
  await card.getByRole("button", { name: "Always for this trigger" }).click();
  await view.reaches("Finished");
  expect((await stage.call("triggers.get", { id: trigger.id })).rules).toEqual(shown);
  expect((await stage.modelRequests()).at(-1)?.Results?.join()).toContain("That name is disguised.");

  await view.changes.getByRole("button", { name: "Open pull request…" }).click();
  await page.getByRole("textbox", { name: "Title" }).fill("Keep the time zone in exports");
  await page.getByRole("textbox", { name: "Description" }).fill("Only sorting needs UTC.");
  await checkView(page, "session-propose");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(view.changes.getByRole("link", { name: /^PR #/ })).toBeVisible();
  expect(await stage.pulls()).toMatchObject([
    { Title: "Keep the time zone in exports", Body: "Only sorting needs UTC." },
  ]);
  await checkView(page, "session-proposed");
});

test("questions and plans are answered in their cards, which outlive the engine", async ({
  page,
  stage,
  project,
  open,
}) => {
  const view = sessionPage(page);
  const options = (...labels: string[]) => labels.map((label) => ({ label, description: `Use ${label}` }));
  await stage.script(
    "Plan the export",
    model.questions(
      { header: "Format", text: "Which format?", multi: false, options: options("CSV", "JSON") },
      { header: "Columns", text: "Which columns?", multi: true, options: options("Name", "Time") },
    ),
    model.plan("## Export\n\n1. Add a `Writer`\n2. Test it"),
    model.plan("## Export\n\n1. Test it first\n2. Add a `Writer`"),
    model.bash("git tag planned"),
  );
  const { id } = await stage.call("sessions.start", {
    project: project.id,
    prompt: "Plan the export",
    choices: { mode: "plan" },
  });
  await open({ page: "session", id });

  const questions = await view.card("Claude has 2 questions");
  await page.keyboard.press("ControlOrMeta+Enter");
  await page.keyboard.press("ArrowDown");
  await expect(questions.getByRole("button", { name: "Answer" })).toBeDisabled();
  await questions.getByRole("checkbox", { name: /Name/ }).press("Space");
  await questions.getByRole("checkbox", { name: /Time/ }).press("Space");
  await questions.getByRole("textbox").last().fill("Zone");
  await checkView(page, "session-questions");
  await page.keyboard.press("ControlOrMeta+Enter");

  const plan = await view.card("Claude has a plan");
  await expect(view.composer).toBeFocused();
  expect((await stage.modelRequests()).at(-1)?.Results?.join()).toMatch(/JSON.*Name, Time, Zone/s);
  await page.keyboard.press("Escape");
  await page.keyboard.type("Write the test first.");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(plan.getByText("Test it first")).toBeVisible();
  await view.card("Claude has a plan");
  await checkView(page, "session-plan");
  await page.keyboard.press("ControlOrMeta+Enter");

  await view.card("Claude wants to run a command");
  await expect(page.getByRole("button", { name: "Mode: Accept edits" })).toBeVisible();
  await stage.stopEngine();
  await stage.startEngine();
  await page.goto("about:blank");
  await open({ page: "session", id });
  const permission = await view.card("Claude wants to run a command");
  await expect(permission.getByRole("button", { name: "Always for this trigger" })).toBeHidden();
  await permission.getByRole("button", { name: "Always for this session" }).click();
  await view.reaches("Finished");

  await view.choose("Session actions", "May run without asking…");
  await expect(page.getByRole("list", { name: "Rules" })).toContainText("git tag");
  await page.getByRole("textbox", { name: "New rule" }).fill("Bash(*)");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Bypass");
  await checkView(page, "session-rules");
});

test("a card shows an edit's diff and a command's folder, and asks after two interruptions", async ({
  page,
  stage,
  project,
  open,
}) => {
  const view = sessionPage(page);
  await stage.commit("main", { "export/format.go": source });
  await stage.script(
    "Sort in UTC",
    model.read("export/format.go"),
    model.edit("export/format.go", "\treturn r.At\n}", "\treturn r.At.UTC()\n}"),
    model.bash("cd export"),
    model.bash("git tag sorted > tag.log"),
    model.hang(),
  );
  const { id } = await stage.call("sessions.start", { project: project.id, prompt: "Sort in UTC" });
  await open({ page: "session", id });

  const edit = await view.card("Claude wants to edit a file");
  await expect(edit.getByRole("group", { name: "Edit" })).toHaveText("- return r.At+ return r.At.UTC() }");
  await checkView(page, "session-edit");
  await edit.getByRole("button", { name: "Allow" }).click();
  const command = await view.card("Claude wants to run a command");
  await expect(command).toContainText(/In the folder .*export/);
  await expect(command.getByRole("button", { name: /^Always/ })).toHaveCount(0);
  await checkView(page, "session-folder");

  const asked = async () => (await stage.modelRequests()).length;
  let before = await asked();
  await command.getByRole("button", { name: "Allow" }).click();
  for (let interruptions = 0; interruptions < 2; interruptions++) {
    await expect.poll(asked).toBeGreaterThan(before);
    await stage.stopEngine();
    before = await asked();
    await stage.startEngine();
  }
  await page.goto("about:blank");
  await open({ page: "session", id });
  const carryOn = await view.card("Carry on with this session?");
  await checkView(page, "session-continue");
  await carryOn.getByRole("button", { name: "Leave it stopped" }).click();
  await view.reaches("Stopped");
});
