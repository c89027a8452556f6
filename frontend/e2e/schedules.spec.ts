import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { checkView, expect, model, test } from "./fixture";
import { addTrigger } from "./scenes";

test.use({ timezoneId: "Europe/Brussels" });

test("a prompt is scheduled from New session, in a folder without GitHub", async ({ page, stage, project, open }) => {
  const notes = join(stage.dir, "notes");
  execFileSync("git", ["clone", "--quiet", "--origin=local", stage.checkout, notes]);
  await open({ page: "new", projectId: project.id });
  const box = page.getByRole("textbox", { name: "What should Claude do?" });
  await box.fill("Tidy the notes");
  await page.getByRole("button", { name: "Mode: Ask first" }).click();
  await page.getByRole("menuitemradio", { name: "Accept edits" }).click();
  await page.getByRole("button", { name: "Project: api" }).click();
  await page.getByRole("menuitemradio", { name: "Another folder…" }).click();
  async function scheduleIn(folder: string) {
    await page.getByRole("textbox", { name: "Folder" }).fill(folder);
    await page.getByRole("button", { name: "More ways to start" }).click();
    await expect(page.getByRole("menuitem")).toHaveText(["Schedule…", "Start when…"]);
    await page.getByRole("menuitem", { name: "Schedule…" }).click();
  }
  await scheduleIn(join(stage.dir, "nowhere"));
  await expect(page.getByRole("alert")).toContainText("nowhere");
  await checkView(page, "new-session-folder");
  await scheduleIn(notes);

  const editor = page.getByRole("dialog", { name: "New trigger" });
  const name = editor.getByRole("textbox", { name: "Name" });
  const next = editor.getByRole("list", { name: "Next times" }).getByRole("listitem");
  const repeat = (name: string) => editor.getByRole("radio", { name }).click();
  await expect(editor.getByRole("radio", { name: "Issues for you" })).toBeDisabled();
  await expect(name).toHaveAttribute("placeholder", "Weekdays at 08:00");
  await expect(next).toHaveText([/08:00$/, /08:00$/, /08:00$/]);

  const zone = editor.getByRole("combobox", { name: "Time zone" });
  const computers = await stage.call("triggers.preview", { repeat: "daily", time: "08:00", zone: "" });
  await expect(zone).toHaveAttribute("placeholder", `${computers.zone} (this computer’s)`);
  await zone.pressSequentially("new yo");
  await expect(page.getByRole("option")).toHaveText(["America/New_York"]);
  await expect(zone).toHaveAttribute("aria-invalid", "false");
  await zone.press("Enter");
  await expect(zone).toHaveValue("America/New_York");
  await zone.fill("Mars");
  await zone.press("Escape");
  await expect(editor.getByRole("alert")).toContainText('There is no time zone "Mars"');
  await expect(zone).toHaveAttribute("aria-invalid", "true");
  await zone.fill("");
  await zone.pressSequentially("tokyo");
  await page.getByRole("option", { name: "Asia/Tokyo" }).click();

  await repeat("Once");
  await editor.getByLabel("Date").fill("2020-01-31");
  await expect(editor.getByRole("alert")).toContainText("has passed in Asia/Tokyo");
  await editor.getByLabel("Date").fill("2099-01-31");
  await editor.getByLabel("Time", { exact: true }).fill("17:30");
  await expect(next).toHaveText(["Sat 31 Jan 2099 17:30"]);
  await repeat("Cron");
  await editor.getByLabel("Expression").fill("0 8 *");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(editor.getByRole("alert")).toContainText("is not a cron expression");
  await expect(editor.getByLabel("Expression")).toHaveAttribute("aria-invalid", "true");
  await repeat("Monthly");
  await editor.getByRole("spinbutton", { name: "Day" }).fill("31");
  await expect(editor).toContainText("In a month without a 31st, its last day stands in.");
  await repeat("Chosen days");
  await editor.getByRole("button", { name: "Monday" }).click();
  await expect(editor.getByRole("alert")).toContainText("Pick at least one day");
  await editor.getByRole("button", { name: "Sunday" }).click();
  await expect(next).toHaveText([/^Sun .* 17:30$/, /^Sun/, /^Sun/]);
  await expect(name).toHaveAttribute("placeholder", "Every Sun at 17:30");
  await checkView(page, "editor-schedule");
  await editor.getByRole("button", { name: "Create trigger" }).click();

  const card = page.getByRole("article", { name: "Every Sun at 17:30" });
  await expect(card).toContainText(/Asia\/Tokyo.*Accept edits · next Sun .* (09|10):30 your time/);
  await expect(page.getByText("1 trigger on")).toBeVisible();
  const [trigger] = (await stage.call("triggers.list", { project: "notes" })).items;
  expect(trigger).toMatchObject({ prompt: "Tidy the notes", filter: { schedule: { zone: "Asia/Tokyo", days: [0] } } });
  await card.getByTitle("Edit").click();
  await page.getByRole("radio", { name: "Daily" }).click();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("article", { name: "Every day at 17:30" })).toBeVisible();
  await open({ page: "new" });
  await expect(box).toHaveValue("");
});

test("a schedule for once is done when it has run, and its session has no link", async ({
  page,
  stage,
  project,
  open,
}) => {
  await stage.script("Count the files", model.say("Twelve."));
  await open();
  await expect(page.getByText("No triggers yet")).toBeVisible();
  // A busy computer may let the moment pass before the engine has it, which is refused.
  await expect(async () => {
    const at = new Date(Date.now() + 1000).toISOString();
    await addTrigger(stage, project.id, {
      name: "Stock-take",
      prompt: "Count the files.",
      filter: { kind: "schedule", schedule: { repeat: "once", zone: "Europe/Brussels", at } },
    });
  }).toPass();
  const card = page.getByRole("article", { name: "Stock-take" });
  await expect(card).toContainText("Ask first · done");
  await expect(card.getByRole("button", { name: "Check now" })).toHaveCount(0);
  await checkView(page, "triggers-schedule");
  await card.getByRole("link", { name: "Open" }).click();
  const origin = page.locator("header p", { hasText: "Started by Stock-take" });
  await expect(origin).toBeVisible();
  await expect(origin.getByRole("link")).toHaveCount(0);
});
