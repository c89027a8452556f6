import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkView, expect, model, test } from "./fixture";
import { changeSettings, longTitle, narrow } from "./scenes";

test("a repository goes from onboarding to a warm session, and is offboarded", async ({ page, stage, open }) => {
  await stage.commit("main", { "package.json": `{"scripts": {"test": "node test.js"}}`, "package-lock.json": "{}" });
  await page.setViewportSize(narrow);
  await open({ page: "repositories" });
  await expect(page.getByText("Nothing is kept warm")).toBeVisible();
  await checkView(page, "repositories-empty");

  await page.getByRole("button", { name: "Onboard a repository" }).click();
  await page.getByRole("combobox", { name: "Repository" }).fill("acme/nope");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("gh cannot reach acme/nope");
  await checkView(page, "repositories-onboard");
  await page.getByRole("combobox", { name: "Repository" }).fill("acme/api");
  await page.keyboard.press("Enter");

  const tests = page.getByRole("listitem", { name: "Test" });
  await expect(page.getByRole("listitem", { name: "Install" })).toContainText("npm ci");
  await expect(page.getByText("The install command waits for your approval.")).toBeVisible();
  await expect(page.getByRole("navigation", { name: "Sidebar" }).locator("[aria-current]")).toHaveText("Repositories");
  await checkView(page, "repository-approval");
  await tests.getByRole("button", { name: "Approve" }).click();
  await expect(tests.getByRole("button", { name: "Run" })).toBeVisible();

  const gate = join(stage.dir, "gate");
  await page.getByRole("button", { name: "Reconfigure…" }).click();
  await page.getByRole("textbox", { name: "Install" }).fill(`seq 41 42; until [ -e ${gate} ]; do sleep 0.05; done`);
  await page.getByRole("textbox", { name: "Test" }).fill("echo $((6 * 7)) passed");
  await page.getByRole("spinbutton", { name: "Warm residents" }).fill("2");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("log")).toContainText(/41\s42$/);
  await checkView(page, "repository-warming");
  writeFileSync(gate, "");
  const first = page.getByRole("listitem", { name: "Resident 1" });
  await expect(page.getByRole("list", { name: "Residents" }).getByText("Warm", { exact: true })).toHaveCount(2);

  await stage.script("Pinned", model.say("Done."));
  const { id } = await stage.call("sessions.start", { project: "acme/api", prompt: longTitle });
  await tests.getByRole("button", { name: "Run" }).click();
  await expect(tests).toContainText("42 passed");
  await first.getByRole("button", { name: "Workload" }).click();
  await checkView(page, "repository-warm");
  await open({ page: "session", id });
  const binding = page.getByRole("link", { name: /^resident · acme\/api · main@/ });
  await expect(binding).toBeVisible();
  await checkView(page, "repository-binding");
  await binding.click();

  await first.getByRole("button", { name: "Rebuild…" }).click();
  await expect(page.getByRole("alertdialog")).toContainText("check it out afresh");
  await page.getByRole("button", { name: "Rebuild", exact: true }).click();
  await changeSettings(stage, { minFreeMb: 100_000_000 });
  await page.getByRole("link", { name: "All repositories" }).click();
  const row = page.getByRole("list", { name: "Repositories" }).getByRole("listitem");
  await expect(row).toContainText(/Degraded.*disk-full.*disk [\d.]+ \wiB/);
  await checkView(page, "repositories");

  await row.click();
  await page.getByRole("main").getByRole("button", { name: "More" }).click();
  await page.getByRole("menuitem", { name: "Offboard…" }).click();
  await expect(page.getByRole("alertdialog")).toContainText("with all their work");
  await checkView(page, "repository-offboard");
  await page.getByRole("button", { name: "Offboard", exact: true }).click();
  await expect(page.getByText("Nothing is kept warm")).toBeVisible();
});

test("adding a project offers to keep it warm", async ({ page, stage, open }) => {
  await open();
  await page.getByRole("switch", { name: "Keep it warm" }).click();
  await page.getByRole("textbox", { name: "Folder" }).fill(stage.checkout);
  await checkView(page, "first-run-warm");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Show", exact: true }).click();
  await expect(page.getByRole("listitem", { name: "Resident 1" }).getByText("Warm", { exact: true })).toBeVisible();
});
