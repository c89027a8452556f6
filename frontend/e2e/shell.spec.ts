import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { checkView, expect, test } from "./fixture";
import { changeSettings, longTitle, narrow } from "./scenes";

test("a first run says what is wrong, and adds projects", async ({ page, stage, open }) => {
  await stage.uninstall("claude");
  await open();
  await expect(page.getByRole("heading", { name: "Add your first project" })).toBeVisible();
  expect(page.url()).not.toContain("token");

  const plain = join(stage.dir, "notes");
  mkdirSync(plain);
  await page.keyboard.type(plain);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("git");
  await expect(page.getByRole("listitem").filter({ has: page.getByRole("img", { name: "Broken" }) })).toContainText(
    "claude",
  );
  await checkView(page, "first-run");

  await page.getByLabel("Folder").fill(stage.checkout);
  await page.keyboard.press("Enter");
  await expect(page.getByText("No triggers yet")).toBeVisible();
  await expect(page.getByRole("status", { name: "Notices" })).toContainText("claude");
  await checkView(page, "triggers-empty");

  execFileSync("git", ["clone", "--quiet", "--origin=local", stage.checkout, plain]);
  await page.getByRole("button", { name: "Add project" }).click();
  await page.getByLabel("Folder").fill(plain);
  await page.keyboard.press("Enter");
  await expect(page.getByText("Schedules work without one.")).toBeVisible();
  await expect(page.getByRole("button", { name: /^Fix CI/ })).toBeHidden();

  await page.getByRole("button", { name: "Fold api" }).click();
  await page.reload();
  await expect(page.getByRole("button", { name: "Unfold api" })).toBeVisible();
  await page.getByRole("link", { name: "Needs you" }).press("Enter");
  await expect(page.getByText("Nothing needs you")).toBeVisible();
  await open({ page: "project", id: "gone", tab: "triggers" });
  await expect(page.getByText("This is no longer here")).toBeVisible();
});

test("a hold queues sessions, which can be reordered, removed and started", async ({ page, stage, project, open }) => {
  await changeSettings(stage, { minFreeMb: 100_000_000 });
  await stage.script("Third");
  for (const prompt of [longTitle, "Second", "Third"])
    await stage.call("sessions.start", { project: project.id, prompt });
  await page.setViewportSize(narrow);
  await open();
  await page.getByRole("link", { name: "Upcoming 3" }).click();
  const notices = page.getByRole("status", { name: "Notices" });
  await expect(notices).toContainText("Remove some worktrees");
  const rows = page.getByRole("list", { name: "Queued" }).getByRole("listitem");
  await expect(rows).toContainText(["Pinned", "Second", "Third"]);
  await checkView(page, "queue");

  await rows.last().getByRole("button", { name: "Move up" }).press("Enter");
  await expect(rows).toContainText(["Pinned", "Third", "Second"]);
  await page.keyboard.press("Enter");
  await expect(rows).toContainText(["Third", "Pinned", "Second"]);
  await rows.first().getByRole("button", { name: "Move down" }).click();
  await expect(rows).toContainText(["Pinned", "Third", "Second"]);
  await rows.last().getByRole("button", { name: "Remove from the queue" }).click();
  await expect(rows).toHaveCount(2);
  await rows.first().getByRole("button", { name: "Remove from the queue" }).click();
  await expect(rows).toHaveCount(1);
  await rows.getByRole("button", { name: "Start now" }).click();
  await expect(page.getByText("Nothing is coming up")).toBeVisible();
  await expect(page.getByRole("link", { name: /^Third.*Finished/ })).toBeVisible();
});

test("settings are saved as they change, and a lost engine is said", async ({ page, stage, open }) => {
  await open({ page: "settings" });
  await page.getByLabel("Focus limit").fill("11");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toHaveText("“Focus limit” cannot be 11. Use a number from 0 to 10.");
  await page.getByRole("textbox", { name: "Focus limit" }).fill("4");
  await page.getByRole("textbox", { name: "Editor" }).fill("zed");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("img", { name: "Editor saved" })).toBeVisible();
  expect(await stage.call("settings.get", {})).toMatchObject({ focusLimit: 4, editor: "zed" });
  await expect(page.getByRole("region", { name: "Set-up" }).getByRole("img", { name: "Fine" }).first()).toBeVisible();
  await checkView(page, "settings");

  await expect(page.getByRole("heading", { name: "config.yaml" })).toBeVisible();
  const contents = page.getByRole("navigation", { name: "Sections" }).getByRole("link");
  await expect(contents).toHaveText(await page.getByRole("main").getByRole("heading", { level: 2 }).allTextContents());
  await contents.filter({ hasText: "Claude profiles" }).click();
  await expect(page.getByRole("heading", { name: "Claude profiles" })).toBeInViewport();

  const profiles = page.getByRole("region", { name: "Claude profiles" });
  await profiles.getByLabel("Profile name").fill("Work");
  await profiles.getByLabel("Profile folder").fill(stage.dir);
  await page.keyboard.press("Enter");
  await profiles.getByRole("button", { name: "Remove Work" }).click();
  await expect(profiles.getByText("Work", { exact: true })).toBeHidden();
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(profiles.getByText("Work", { exact: true })).toBeVisible();

  await expect(page.locator("html")).toHaveAttribute("data-theme", "light");
  await page.getByRole("radio", { name: "Dark" }).click();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await page.getByRole("button", { name: "Check again" }).scrollIntoViewIfNeeded();
  await checkView(page, "settings-end");

  await stage.stopEngine();
  const notices = page.getByRole("status", { name: "Notices" });
  await expect(notices).toContainText("Reconnecting…");
  await stage.startEngine();
  await expect(notices).not.toContainText("Reconnecting…");
  await page.goto(`${new URL(stage.url).origin}/#token=mistyped`);
  await expect(notices).toContainText("token is not valid");
  await checkView(page, "refused");
  await page.goto(stage.url);
  await expect(page.getByText("No triggers on")).toBeVisible();
});
