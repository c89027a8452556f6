import { checkView, expect, test } from "./fixture";
import { narrow } from "./scenes";

test("a trigger's board and status come from GitHub", async ({ page, stage, project, open }) => {
  await stage.setScopes("repo");
  await stage.openIssue({ title: "Labelled", labels: ["needs review"] });
  await page.setViewportSize(narrow);
  await open({ page: "project", id: project.id, tab: "triggers" });
  await page.getByRole("button", { name: "New trigger" }).first().click();
  const editor = page.getByRole("dialog");
  await editor.getByRole("radio", { name: "Card moved or labelled" }).check();
  await expect(editor.getByText(/gh auth refresh .*-s read:project/)).toBeVisible();
  await checkView(page, "card-no-scope");

  await stage.setScopes("repo", "read:project");
  await editor.getByRole("button", { name: "Try again" }).click();
  await expect(editor).toContainText("Neither this repository, its owner nor you have a board.");
  await editor.getByRole("button", { name: "Create trigger" }).click();
  await expect(editor.getByRole("alert")).toContainText("Say which cards");

  await stage.addBoard("acme", "Roadmap ".repeat(25).trim(), "Todo", "In review");
  await stage.addBoard("teammate", "Chores", "Someday");
  await editor.getByRole("radio", { name: "A label is added to a card" }).check();
  await editor.getByLabel("Label", { exact: true }).fill("nonsense");
  await expect(editor).toContainText("acme/api has no such label yet.");
  await editor.getByLabel("Label", { exact: true }).fill("needs review");
  await expect(editor).toContainText("When a card gets the needs review label");
  await checkView(page, "card-label");

  await editor.getByRole("radio", { name: "A card moves to a status" }).check();
  await editor.getByRole("button", { name: /^Board: Roadmap/ }).click();
  await page.getByRole("menuitemradio", { name: "Another board…" }).click();
  await editor.getByLabel("Board’s address").fill("teammate/1");
  await editor.getByRole("button", { name: /^Status:/ }).click();
  await page.getByRole("menuitemradio", { name: "Someday" }).click();
  await editor.getByRole("button", { name: /^Board:/ }).click();
  await page.getByRole("menuitemradio", { name: /^Roadmap/ }).click();
  await editor.getByRole("button", { name: "Status: Pick a status" }).click();
  await page.getByRole("menuitemradio", { name: "In review" }).click();
  await editor.getByRole("radio", { name: "Cards assigned to me" }).check();
  await expect(editor).toContainText("When a card assigned to you moves to In review");
  await checkView(page, "card-status");
  await editor.getByRole("button", { name: "Create trigger" }).click();
  const trigger = page.getByRole("article", { name: "When a card of mine moves to In review" });
  await expect(trigger).toContainText("In review on acme/1");

  await page.getByRole("button", { name: "New trigger" }).first().click();
  await editor.getByRole("radio", { name: "I comment /claude <name>" }).check();
  await editor.getByRole("button", { name: "Create trigger" }).click();
  await expect(editor.getByRole("alert")).toContainText("This trigger needs a name");
  await editor.getByRole("textbox", { name: "Name", exact: true }).fill("review");
  await expect(editor).toContainText("Begin a line of a new comment with /claude review.");
  await checkView(page, "card-comment");
  await editor.getByRole("button", { name: "Create trigger" }).click();
  const called = page.getByRole("article", { name: "review", exact: true });
  await expect(called).toContainText("/claude review");

  const theirs = await stage.openIssue({ title: "Theirs", author: "stranger", assignees: ["maintainer"] });
  await stage.move(theirs, "acme/1", "In review");
  await stage.comment(theirs, "/claude review");
  for (const { id } of (await stage.call("triggers.list", {})).items) await stage.call("triggers.check", { id });
  await expect(trigger).toContainText("#2 Theirs");
  await expect(called).toContainText("#2 Theirs");
  await checkView(page, "card-events");
});
