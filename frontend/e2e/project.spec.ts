import { existsSync } from "node:fs";
import { join } from "node:path";
import { checkView, expect, model, test } from "./fixture";
import { changeSettings, longTitle, narrow } from "./scenes";

test("sessions and worktrees are put away and brought back", async ({ page, stage, project, open }) => {
  await stage.script("Pinned", model.write("order.txt", "kept"));
  const { id } = await stage.call("sessions.start", {
    project: project.id,
    prompt: longTitle,
    choices: { mode: "acceptEdits" },
  });
  await page.setViewportSize(narrow);
  await open({ page: "project", id: project.id, tab: "sessions" });
  const session = page.getByRole("list", { name: "Sessions" }).getByRole("listitem");
  await expect(session).toContainText("Finished");
  const work = join((await stage.call("sessions.get", { id })).path, "order.txt");
  await checkView(page, "sessions");

  await session.getByRole("button", { name: /^More/ }).click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await expect(session).toBeHidden();
  await page.getByRole("button", { name: "Undo" }).click();
  await session.getByRole("button", { name: /^More/ }).click();
  await page.getByRole("menuitem", { name: "Archive" }).click();
  await expect(session).toBeHidden();
  await page.getByRole("radio", { name: "Archived" }).click();
  await session.getByRole("button", { name: "Restore" }).click();
  await expect(page.getByText("Nothing archived")).toBeVisible();

  await page.getByRole("link", { name: "Worktrees" }).click();
  const worktree = page.getByRole("list", { name: "Worktrees" }).getByRole("listitem");
  await expect(worktree).toContainText(/\d k?B/);
  await checkView(page, "worktrees");
  await worktree.getByRole("button", { name: "Remove" }).click();
  await page.getByRole("alertdialog").getByRole("button", { name: "Save and remove" }).click();
  await expect(page.getByText("No worktrees on disk")).toBeVisible();
  await expect.poll(() => existsSync(work)).toBe(false);
  await page.getByRole("radio", { name: "Removed" }).click();
  await worktree.getByRole("button", { name: "Restore" }).click();
  await expect(page.getByText("Nothing removed")).toBeVisible();
  await expect.poll(() => existsSync(work)).toBe(true);

  await page.getByRole("radio", { name: "On disk" }).click();
  await page.getByRole("button", { name: "Clean up…" }).click();
  await page.getByRole("radio", { name: "At any time" }).click();
  await checkView(page, "clean-up");
  await page.getByRole("alertdialog").getByRole("button", { name: "Clean up" }).click();
  await expect(page.getByText("No worktrees on disk")).toBeVisible();
});

test("a project is paged through, changed and removed", async ({ page, stage, project, open }) => {
  // Held sessions fill the list without starting an agent.
  await changeSettings(stage, { minFreeMb: 100_000_000 });
  const start = (_: unknown, n: number) => stage.call("sessions.start", { project: project.id, prompt: `Task ${n}` });
  const held = await Promise.all(Array.from({ length: 51 }, start));
  await open({ page: "project", id: project.id, tab: "sessions" });
  const sessions = page.getByRole("list", { name: "Sessions" }).getByRole("listitem");
  await expect(sessions).toHaveCount(50);
  await page.getByRole("button", { name: "Show more" }).click();
  await expect(sessions).toHaveCount(51);

  await page.getByRole("button", { name: "Fold api" }).click();
  await page.getByRole("button", { name: "More for api" }).click();
  await page.getByRole("menuitem", { name: "Settings" }).click();
  await page.getByRole("textbox", { name: "Name" }).fill("billing");
  await page.getByRole("textbox", { name: "Install" }).fill("go mod download");
  await page.getByRole("textbox", { name: "Test" }).fill("go test ./...");
  await page.getByRole("button", { name: /^Model/ }).click();
  await page.getByRole("menuitemradio", { name: /^Haiku/ }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("billing");
  await expect
    .poll(() => stage.call("projects.get", { id: project.id }))
    .toMatchObject({ defaults: { model: "haiku" }, commands: { install: "go mod download", test: "go test ./..." } });
  await checkView(page, "project-settings");

  await page.getByRole("button", { name: "Remove…" }).click();
  await page.getByRole("button", { name: "Remove project" }).click();
  await expect(page.getByRole("alertdialog")).toContainText("has not ended");
  await Promise.all(held.map(({ id }) => stage.call("sessions.stop", { id })));
  await page.getByRole("button", { name: "Remove project" }).click();
  await expect(page.getByRole("heading", { name: "Add your first project" })).toBeVisible();
});
