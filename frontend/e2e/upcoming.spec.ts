import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { checkView, expect, model, test } from "./fixture";
import { addTrigger, changeSettings, longTitle, narrow } from "./scenes";

test.use({ timezoneId: "UTC" });

test("Upcoming has what is queued, waiting, scheduled and listening", async ({ page, stage, project, open }) => {
  const folder = join(stage.dir, "website");
  execFileSync("git", ["clone", "--quiet", "--origin=local", stage.checkout, folder]);
  const website = await stage.call("projects.add", { path: folder });
  const inHours = (hours: number) => new Date(Date.now() + hours * 3_600_000).toISOString();
  await addTrigger(stage, website.id, {
    name: "Update dependencies",
    prompt: "Update the dependencies and run the tests.",
    filter: { kind: "schedule", schedule: { repeat: "daily", time: inHours(3).slice(11, 16), zone: "Etc/UTC" } },
  });
  await addTrigger(stage, project.id, {
    name: "Renew the certificate",
    prompt: "Renew it.",
    filter: { kind: "schedule", schedule: { repeat: "once", at: inHours(240), zone: "Asia/Tokyo" } },
  });
  await changeSettings(stage, { minFreeMb: 100_000_000, checkSeconds: 3600, busyCheckSeconds: 3600 });
  const { id } = await addTrigger(stage, project.id, { atOnce: 1 });
  await stage.script("Export");
  await stage.openIssue({ title: longTitle, labels: ["switchboard"] });
  await stage.openIssue({ title: "Export drops the time zone", labels: ["switchboard"] });
  await stage.call("triggers.check", { id });

  await open();
  await page.getByRole("link", { name: "Upcoming 4" }).click();
  const rows = (name: string) => page.getByRole("list", { name, exact: true }).getByRole("listitem");
  const headings = page.getByRole("main").getByRole("heading", { level: 2 });
  const runs = page.getByRole("button", { name: "Update dependencies", exact: true });
  await expect(rows("Queued")).toHaveText([/Pinned.*the disk is nearly full/]);
  await expect(rows("Waiting")).toHaveText([/Export.*Waiting for a slot/]);
  await expect(runs).toHaveCount(7);
  await expect(rows("Tomorrow")).toHaveCount(1);
  await expect(rows("Tomorrow")).not.toContainText("set in");
  await expect(rows("Later")).toContainText([/Renew the certificate.*set in Asia\/Tokyo/]);
  await checkView(page, "upcoming");

  await page.setViewportSize(narrow);
  await page.getByRole("radio", { name: "Triggers" }).click();
  await expect(headings).toHaveText(["Triggers"]);
  await expect(rows("Triggers")).toContainText(["Update dependencies", "Renew the certificate", "Issues for you"]);
  await checkView(page, "upcoming-triggers");
  await page.getByRole("switch", { name: "Renew the certificate is on" }).click();
  await expect(page.getByRole("link", { name: "Upcoming 3" })).toBeVisible();
  await page.getByRole("radio", { name: "Scheduled" }).click();
  await expect(headings).toHaveText(["Scheduled"]);
  await page.getByRole("button", { name: "Project: All projects" }).click();
  await page.getByRole("menuitemradio", { name: "api" }).click();
  await expect(page.getByText("Nothing is scheduled")).toBeVisible();
  await page.getByRole("radio", { name: "Queued" }).click();
  await expect(headings).toHaveText(["Queued", "Waiting"]);
  await rows("Waiting").getByRole("button", { name: "Start now" }).click();
  await expect(headings).toHaveText(["Queued"]);

  // A check reaches the card, and the sidebar asks for nothing.
  await open({ page: "project", id: project.id, tab: "triggers" });
  await expect(page.getByRole("article", { name: "Issues for you" })).toContainText("checked");
  const asked: string[] = [];
  page.on("request", (request) => asked.push(request.url()));
  // What Start now changed may still be arriving during the first try.
  await expect(async () => {
    asked.length = 0;
    await Promise.all([page.waitForResponse(/triggers\.list/), stage.call("triggers.check", { id })]);
    expect(asked.filter((url) => url.includes("/api/app."))).toEqual([]);
  }).toPass({ timeout: 30_000 });
});

test("each hold has a banner that says why, and what ends it", async ({ page, stage, project, open }) => {
  await open({ page: "upcoming" });
  const notices = page.getByRole("status", { name: "Notices" });
  const start = (prompt: string) => stage.call("sessions.start", { project: project.id, prompt });
  const again = notices.getByRole("button", { name: "Try again" });
  async function finishes(title: string) {
    await expect(page.getByRole("link", { name: new RegExp(`${title}.*Finished`) })).toBeVisible();
    await expect(notices).toBeEmpty();
  }

  await stage.script("Expire", model.fail(401, "expired", 1));
  const expired = await start("Expire");
  await expect(notices).toContainText("Once signed in");
  await open({ page: "session", id: expired.id });
  await expect(page.getByText("The banner above says")).toBeVisible();
  await expect(page.getByText("Once signed in")).toHaveCount(1);
  await checkView(page, "hold-sign-in");
  await again.click();
  await finishes("Expire");

  await stage.subscribe();
  await stage.stopEngine();
  await stage.startEngine();
  // The new engine has a new token.
  await page.goto("about:blank");
  await open({ page: "upcoming" });
  await stage.script("Spend", model.usageLimit());
  await start("Spend");
  await expect(notices).toContainText(/usage limit/i);
  await checkView(page, "hold-usage");
  await again.click();
  await finishes("Spend");

  await stage.script("Travel");
  await stage.setOffline(true);
  await start("Travel");
  await expect(notices).toContainText("Next try at");
  await checkView(page, "hold-offline");
  await expect(again).toBeVisible();
  await stage.setOffline(false);
  // This hold also ends by itself, and then its button is gone.
  await stage.call("queue.retry", {});
  await finishes("Travel");

  await changeSettings(stage, { autoPerDay: 1 });
  await stage.script("Work on");
  const { id } = await addTrigger(stage, project.id);
  for (const title of ["One", "Two"]) await stage.openIssue({ title, labels: ["switchboard"] });
  await stage.call("triggers.check", { id });
  await expect(notices).toContainText("a day is the limit");
  await checkView(page, "hold-cap");
  await notices.getByRole("link", { name: "Change the limit" }).click();
  await expect(page.getByLabel("Automatic starts a day")).toBeInViewport();
  await page.getByLabel("Automatic starts a day").fill("2");
  await page.keyboard.press("Enter");
  await expect(notices).toBeEmpty();
});
