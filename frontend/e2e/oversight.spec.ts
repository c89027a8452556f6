import { checkView, expect, model, test } from "./fixture";
import { addTrigger, changeSettings, longTitle, narrow } from "./scenes";

test("what happened meanwhile is summed up, and a trigger shows its activity", async ({
  page,
  stage,
  project,
  open,
}) => {
  await open({ page: "away" });
  await expect(page.getByText("Nothing happened")).toBeVisible();
  await checkView(page, "away-empty");

  await changeSettings(stage, { checkSeconds: 3600, busyCheckSeconds: 3600 });
  const { id } = await addTrigger(stage, project.id, { choices: { mode: "acceptEdits" } });
  await stage.setOffline(true);
  await expect(stage.call("triggers.check", { id })).rejects.toThrow();
  await stage.setOffline(false);
  await stage.script("Export", model.write("zone.txt", "UTC"), model.say("Done."));
  await stage.script("Pinned", model.bash("make release"));
  await stage.openIssue({ title: "Export drops the time zone", labels: ["switchboard"] });
  await stage.openIssue({ title: longTitle, labels: ["switchboard"] });
  await stage.call("triggers.check", { id });

  await expect(page.getByRole("region", { name: "Needs you" })).toContainText("Pinned sessions");
  await expect(page.getByRole("region", { name: "What came of it" })).toContainText(/Export.*1 file.*Finished/);
  await expect(page.getByRole("definition")).toHaveText(["2", "1", "0", "1", /^\$0\.0[1-9]/]);
  await checkView(page, "away");
  await page.setViewportSize(narrow);
  await checkView(page, "away-narrow");

  await open({ page: "project", id: project.id, tab: "triggers" });
  await page.getByRole("button", { name: "More for Issues for you" }).click();
  await page.getByRole("menuitem", { name: "Activity" }).click();
  await expect(page.getByRole("region", { name: "Starts and spend" })).toContainText(
    /2 starts.*1 finished.*1 unfinished/,
  );
  await expect(page.getByRole("list", { name: "Gaps" })).toContainText("Offline for");
  const plot = page.getByRole("img", { name: /2 starts/ });
  const [scale, bars] = [await plot.getByText("2 starts").boundingBox(), await plot.boundingBox()];
  expect(scale && bars && scale.y + scale.height - bars.y, "a tall bar would hide the scale").toBeLessThanOrEqual(1);
  await checkView(page, "activity");
  await page.getByLabel("Why did an issue start, or not?").fill("1");
  await page.keyboard.press("Enter");
  await expect(page.getByText(/^Happened/)).toBeInViewport({ ratio: 1 });
});
