import type { Page } from "@playwright/test";
import { checkView, expect, test } from "./fixture";
import { addTrigger } from "./scenes";

/** Opens the palette, and at each step types a text and takes the first entry. */
async function choose(page: Page, ...texts: string[]) {
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.keyboard.press("ControlOrMeta+k");
  for (const text of texts) {
    await expect(page.getByRole("combobox")).toBeFocused();
    await page.keyboard.type(text);
    await expect(page.getByRole("option", { selected: true })).toContainText(text);
    await page.keyboard.press("Enter");
  }
}

test("the palette reaches every trigger and its actions by keyboard", async ({ page, stage, project, open }) => {
  const { id } = await addTrigger(stage, project.id);
  const options = page.getByRole("option");
  await open({ page: "upcoming" });
  await page.getByRole("button", { name: "Search and commands" }).click();
  await expect(options).toContainText(["New trigger…", "New schedule…", "Triggers…", "Triggers: pick one…", "api"]);
  await expect(options.filter({ hasText: "current project" })).toBeHidden();
  await checkView(page, "palette");
  await page.keyboard.press("ControlOrMeta+k");

  await choose(page, "Triggers…", "api");
  await expect(page.getByRole("article", { name: "Issues for you" })).toBeVisible();
  await choose(page, "api");
  await expect(page).toHaveURL(/sessions$/);
  await choose(page, "Triggers in the current project");
  await expect(page).toHaveURL(new RegExp(`${project.id}/triggers$`));

  await choose(page, "Triggers: pick one…", "Issues");
  await expect(options).toHaveText(["Check now", "Edit…", "Pause", "Delete"]);
  await checkView(page, "palette-actions");
  await page.keyboard.press("Backspace");
  await expect(options).toContainText(["Issues for you"]);
  await page.keyboard.press("Escape");
  await choose(page, "Triggers: pick one…", "Issues", "Check now");
  await expect(page.getByText("Checked Issues for you.")).toBeVisible();
  for (const action of ["Pause", "Resume"]) {
    await choose(page, "Triggers: pick one…", "Issues", action);
    await expect(page.getByText(`${action}d Issues for you.`)).toBeVisible();
    await expect.poll(async () => (await stage.call("triggers.get", { id })).paused).toBe(action === "Pause");
  }
  await choose(page, "Triggers: pick one…", "Issues", "Edit…");
  const prompt = page.getByRole("textbox", { name: "Prompt" });
  await expect(prompt).toContainText("Work on");
  // A command must not take the page from under an editor.
  await page.keyboard.press("ControlOrMeta+,");
  await page.keyboard.press("Escape");
  await choose(page, "Triggers: pick one…", "Issues", "Delete");
  await expect(page.getByText("No triggers yet")).toBeVisible();
  await expect(page.getByRole("button", { name: "Undo" })).toBeVisible();

  await choose(page, "Export and import");
  await expect(page.getByRole("region", { name: "Export and import" })).toBeInViewport();
  await choose(page, "New trigger…", "api");
  await expect(page.getByRole("radio", { name: /^Issues for you/ })).toBeChecked();
  await page.keyboard.press("Escape");
  await choose(page, "New schedule…", "api");
  await expect(page.getByRole("radio", { name: /schedule/i })).toBeChecked();
});

test("shortcuts have a sheet, and arrows move through the sidebar", async ({ page, project, open }) => {
  await open({ page: "new", projectId: project.id });
  const sheet = page.getByRole("dialog", { name: "Keyboard shortcuts" });
  await page.getByRole("textbox").press("?");
  await expect(page.getByRole("textbox")).toHaveValue("?");
  await page.keyboard.press("ControlOrMeta+/");
  await expect(sheet).toContainText(/Upcoming(Ctrl\+|⌘)U/);
  await checkView(page, "shortcuts");
  await page.keyboard.press("ControlOrMeta+u");
  await expect(page.getByText("Nothing is coming up")).toBeVisible();
  await checkView(page, "upcoming-empty");
  await page.keyboard.press("Shift+?");
  await expect(sheet).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(sheet).toBeHidden();

  const sidebar = page.getByRole("navigation", { name: "Sidebar" });
  const focused = sidebar.locator(":focus");
  await sidebar.getByRole("link", { name: "Repositories" }).focus();
  for (const [key, name] of [
    ["ArrowDown", "api"],
    ["Shift+Tab", "Fold api"],
    ["ArrowUp", "Repositories"],
    ["Home", "New session"],
    ["End", "Settings"],
    ["ArrowUp", "Add project"],
  ] as const) {
    await page.keyboard.press(key);
    await expect(focused).toHaveAccessibleName(name);
  }
  await sidebar.getByRole("button", { name: "More for api" }).press("Enter");
  await page.getByRole("menuitem", { name: "Triggers…" }).press("Enter");
  await expect(page).toHaveURL(/triggers$/);
});
