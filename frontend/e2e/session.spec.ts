import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkView, expect, model, test } from "./fixture";
import { sessionPage } from "./session-page";

test("a session is queued, fails, is retried, stopped, renamed, archived and deleted", async ({
  page,
  stage,
  project,
  open,
}) => {
  const view = sessionPage(page);
  await stage.call("settings.update", { ...(await stage.call("settings.get", {})), focusLimit: 1 });
  await stage.script("Keep busy", model.hang());
  await stage.script("Try this", model.fail(400, "The request was refused."));
  await stage.call("sessions.start", { project: project.id, prompt: "Keep busy" });
  await page.setViewportSize({ width: 900, height: 640 });
  await open({ page: "new" });
  await page.getByRole("textbox", { name: "What should Claude do?" }).fill("Try this");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(page.getByRole("button", { name: "Start anyway" })).toBeVisible();
  await checkView(page, "new-session-limit");
  await page.getByRole("button", { name: "Queue it" }).click();

  await view.reaches("Queued");
  const title = "A very long title ".repeat(12).slice(0, 200);
  await page.getByRole("heading", { level: 1 }).getByRole("button").click();
  await page.keyboard.insertText(title);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(title);
  await checkView(page, "session-queued");
  await view.conversation.getByRole("button", { name: "Start now" }).click();

  await view.reaches("Failed");
  await expect(view.conversation).toContainText("The request was refused.");
  await checkView(page, "session-failed");
  await stage.call("settings.update", { ...(await stage.call("settings.get", {})), focusLimit: 0 });
  await stage.script("Try this", model.hang());
  await page.getByRole("button", { name: "Retry" }).click();
  await view.reaches("Working");
  await page.getByRole("button", { name: "Stop" }).click();
  await view.reaches("Stopped");

  const address = page.url();
  await view.choose("Session actions", "Delete");
  await expect(view.conversation).toBeHidden();
  await page.getByRole("button", { name: "Undo" }).click();
  await view.reaches("Stopped");
  await view.choose("Session actions", "Archive");
  await expect(view.conversation).toBeHidden();
  await page.goto(address);
  await expect(view.conversation).toContainText("This session is archived.");
  await checkView(page, "session-archived");
  await page.getByRole("button", { name: "Restore" }).click();
  await expect(view.composer).toBeVisible();

  await open({ page: "session", id: "nosuchsession" });
  await expect(page.getByText("This is no longer here")).toBeVisible();
});

test("a repository's settings are approved as shown, and changes of every kind are committed and pushed", async ({
  page,
  stage,
  project,
  open,
}) => {
  const view = sessionPage(page);
  const hooks = { PostToolUse: [{ matcher: "Edit", hooks: [{ type: "command", command: "sh scripts/format.sh" }] }] };
  await stage.commit("main", {
    ".claude/settings.json": JSON.stringify({ hooks, env: { REGION: "test" } }, null, 2),
    "scripts/format.sh": "echo formatted\n",
  });
  await stage.call("projects.update", {
    id: project.id,
    commands: { install: "", build: "", test: "echo 3 tests broke; exit 1" },
  });
  await stage.script("Look around", model.say("Nothing to do."));
  const { id } = await stage.call("sessions.start", { project: project.id, prompt: "Look around" });
  await open({ page: "session", id });
  await view.reaches("Finished");
  await expect(view.changes.getByText("No changes")).toBeVisible();
  await checkView(page, "session-unapproved");
  const { path } = await stage.call("sessions.get", { id });

  await page.getByRole("button", { name: "Review…" }).click();
  const settings = page.getByRole("region", { name: "Agent settings" });
  await settings.getByRole("button", { name: /^scripts\/format.sh/ }).click();
  await expect(settings).toContainText("echo formatted");
  await checkView(page, "approval");
  writeFileSync(join(path, "scripts/format.sh"), "echo something else\n");
  await settings.getByRole("button", { name: "Approve" }).click();
  await expect(settings.getByRole("alert")).toBeVisible();
  await expect(settings).toContainText("echo something else");
  await settings.getByRole("button", { name: "Approve" }).click();
  await expect(settings.getByText("Approved", { exact: true })).toBeVisible();
  await page.keyboard.press("Escape");
  await view.choose("Session actions", "Repository settings and hooks…");
  await settings.getByRole("button", { name: "Revoke" }).click();
  await expect(settings).toContainText("Not approved");
  await page.keyboard.press("Escape");

  writeFileSync(join(path, "a-picture.png"), Buffer.from([0, 1, 2]));
  writeFileSync(join(path, "b-large.txt"), "a line of a generated file\n".repeat(50_000));
  mkdirSync(join(path, "many"));
  for (let n = 0; n < 3000; n++) writeFileSync(join(path, "many", `${n}.txt`), "same\n");
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await expect(view.changes).toContainText("first 3000 of 3003 files");
  expect(await view.changes.getByRole("button").count()).toBeLessThan(60);
  await view.changes.getByRole("button", { name: /^a-picture.png/ }).click();
  await expect(view.changes).toContainText("A binary");
  await view.changes.getByRole("button", { name: /^b-large.txt/ }).click();
  await expect(view.changes).toContainText("cut at 1 MB");

  await view.choose("More for these changes", /^Run test/);
  await expect(view.conversation.getByRole("group", { name: "Output" })).toContainText("3 tests broke");
  await checkView(page, "changes-many");

  await page.setViewportSize({ width: 900, height: 640 });
  await page.getByRole("button", { name: "Show changes" }).click();
  await view.choose("More for these changes", "Commit…");
  await page.getByRole("textbox", { name: "Message", exact: true }).fill("Add generated files");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(view.changes.getByRole("status").first()).toContainText("Committed");
  await view.choose("More for these changes", "Push");
  await expect(view.changes.getByRole("status").first()).toContainText("Pushed");
  expect(await stage.call("changes.list", { id })).toMatchObject({ ahead: 1, uncommitted: false, pushed: true });
  await checkView(page, "changes-narrow");
});
