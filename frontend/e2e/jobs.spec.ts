import { checkView, expect, model, test } from "./fixture";
import { addTrigger, longTitle, narrow } from "./scenes";

test("jobs are listed, cancelled, run here and handed over", async ({ page, stage, project, open }) => {
  await stage.script("Work on", model.say("Reviewed it here."));
  await page.setViewportSize(narrow);
  await open({ page: "project", id: project.id, tab: "triggers" });
  const jobs = page.getByRole("region", { name: "Recent jobs" });
  await expect(page.getByText("No triggers yet")).toBeVisible();
  await expect(jobs).toBeHidden();

  const trigger = await addTrigger(stage, project.id, { name: "Review", job: { sessionLabel: "desk" } });
  await expect(jobs).toContainText("No jobs yet");
  await expect(jobs).toContainText("do not hear of jobs yet");
  await checkView(page, "jobs-empty");
  await jobs.getByRole("button", { name: "Set up" }).press("Enter");
  await expect(jobs).not.toContainText("do not hear of jobs yet");

  for (const title of ["Report", "Drop", "Run", longTitle]) await stage.openIssue({ title, labels: ["switchboard"] });
  await stage.label(await stage.openIssue({ title: "Outside", author: "stranger" }), "switchboard");
  await stage.call("triggers.check", { id: trigger.id });
  const row = (title: string) => jobs.getByRole("listitem").filter({ hasText: new RegExp(`#\\d ${title}`) });
  await expect(row("Outside")).toContainText(/collaborator.*Skipped/);
  await expect(row("Pinned")).toContainText(/Review · for desk.*Waiting/);

  const id = (await stage.call("jobs.list", {})).items.find(({ title }) => title.includes("Report"))?.id ?? "";
  await stage.call("jobs.update", { id, action: "take", sessionLabel: "desk" });
  await expect(row("Report")).toContainText("Taken");
  await stage.call("jobs.update", { id, action: "done", result: "Tests pass.\n<b>One</b> remark." });
  await row("Report").getByText("Result").click();
  await expect(row("Report").getByRole("paragraph").last()).toHaveText("Tests pass. <b>One</b> remark.");

  await row("Drop").getByRole("button", { name: "Cancel" }).press("Enter");
  await expect(row("Drop")).toContainText("Cancelled");
  await row("Run").getByRole("button", { name: "Run here" }).click();
  await expect(row("Run")).toContainText(/Done.*Reviewed it here\./);
  await expect(row("Run").getByRole("link", { name: "Open" })).toBeVisible();
  await row("Report").scrollIntoViewIfNeeded();
  await checkView(page, "jobs");

  await open({ page: "settings", section: "jobs" });
  const handOver = page.getByRole("switch", { name: "Hand jobs to Claude Code" });
  await expect(handOver).toBeChecked();
  await checkView(page, "jobs-setting");
  await handOver.click();
  await expect(handOver).not.toBeChecked();
  expect((await stage.call("handover.get", {})).on).toBe(false);
});
