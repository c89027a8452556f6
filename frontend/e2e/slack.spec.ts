import { checkView, expect, test } from "./fixture";

test("Slack is connected, given people and disconnected", async ({ page, stage, open }) => {
  await page.setViewportSize({ width: 900, height: 800 });
  await open({ page: "settings", section: "slack" });
  const section = page.getByRole("region", { name: "Slack" });
  const dialog = page.getByRole("dialog");
  await expect(section).toContainText("Not connected.");
  await section.scrollIntoViewIfNeeded();
  await checkView(page, "slack-empty");

  await section.getByRole("button", { name: "Connect Slack" }).click();
  await dialog.getByText("Advanced").click();
  await dialog.getByLabel("API address").fill(stage.slack);
  await dialog.getByLabel("Bot token").fill("xoxb-wrong");
  await dialog.getByLabel("App token").fill(`\${SLACK_APP}`);
  await dialog.getByLabel("Your member ID").fill("UMAINTAINER");
  await page.keyboard.press("Enter");
  await expect(dialog.getByRole("alert")).toContainText("Slack refuses the bot token");
  await checkView(page, "slack-connect");
  await dialog.getByLabel("Bot token").fill(`\${SLACK_BOT}`);
  await dialog.getByRole("button", { name: "Test and connect" }).click();
  await expect(section.getByText("Connected", { exact: true })).toBeVisible();

  await section.getByRole("button", { name: "Add person" }).click();
  await dialog.getByLabel("Member ID").fill("UTEAMMATE");
  await dialog.getByLabel("Name").fill("teammate ".repeat(22));
  await dialog.getByRole("switch", { name: "session:write" }).click();
  await checkView(page, "slack-person");
  await dialog.getByRole("button", { name: "Save" }).click();
  await section.getByRole("radio", { name: "To a channel" }).click();
  await section.getByLabel("Channel ID").fill("C000000001");
  await page.keyboard.press("Enter");
  await expect
    .poll(() => stage.call("slack.get", {}))
    .toMatchObject({ notify: "C000000001", people: [{ id: "UMAINTAINER" }, { grants: ["session:write"] }] });
  await section.scrollIntoViewIfNeeded();
  await checkView(page, "slack-full");

  await section.getByRole("button", { name: "Test", exact: true }).click();
  await expect(page.getByText("Both tokens work")).toBeVisible();
  await section.getByRole("button", { name: "Stop hearing UTEAMMATE" }).click();
  await expect(section).not.toContainText("UTEAMMATE");
  await section.getByRole("button", { name: "Disconnect" }).click();
  await page.getByRole("alertdialog").getByRole("button", { name: "Disconnect" }).click();
  await expect(section).toContainText("Not connected.");
});
