import { writeFile } from "node:fs/promises";
import { checkView, expect, test } from "./fixture";

const file = `defaults: {model: haiku}
providers:
  local: {type: openai-compatible, baseUrl: "http://127.0.0.1:1/v1", apiKeyEnv: NO_SUCH_KEY, models: [small]}
agents:
  docs: {description: Writes the manual, effort: low}
restrictions:
  agents: {ship: [trigger]}
grants:
  agent: [config:write]
`;

test("defaults show where they come from, are edited, and reach a new session", async ({
  page,
  stage,
  project,
  open,
}) => {
  const pick = async (chip: RegExp, option: RegExp) => {
    await page.getByRole("button", { name: chip }).click();
    await page.getByRole("menuitemradio", { name: option }).click();
    await expect(page.getByRole("menu")).toHaveCount(0);
  };
  await page.setViewportSize({ width: 900, height: 1000 });
  await open({ page: "settings", section: "defaults" });
  const defaults = page.getByRole("region", { name: "Defaults" });
  await expect(defaults).toContainText("Coding, built in");
  await checkView(page, "defaults-empty");

  const { path } = await stage.call("config.show", {});
  await writeFile(path, file);
  await page.getByRole("button", { name: "Look again" }).click();
  await expect(defaults).toContainText(/Haiku[^,]*, from config.yaml/);
  await expect(page.getByRole("region", { name: "config.yaml" })).toContainText("key in NO_SUCH_KEY");

  await pick(/^Coding model/, /^Sonnet/);
  await expect(defaults).toContainText(/Sonnet[^,]*, from your settings/);
  await pick(/^Review model/, /^Another model/);
  const name = defaults.getByRole("textbox", { name: "Model’s name" });
  await name.fill("groq/fast");
  await name.press("Enter");
  await expect(defaults.getByRole("alert")).toContainText("Use anthropic or local");
  await name.fill("local/large");
  await defaults.getByRole("textbox", { name: "Instructions" }).fill("Use bullet points");
  await page.keyboard.press("Tab");
  await expect
    .poll(async () => (await stage.call("config.show", {})).me)
    .toEqual({ models: { coding: "sonnet", review: "local/large" }, instructions: "Use bullet points" });

  await writeFile(path, "defaults:\n  modle: opus\n");
  await expect(defaults.getByRole("alert")).toContainText(/line 2.*last good/);
  await defaults.evaluate((section) => section.scrollIntoView());
  await checkView(page, "defaults-full");

  await open({ page: "new", projectId: project.id });
  await expect(page.getByRole("button", { name: /^Model: Sonnet/ })).toBeVisible();
  await pick(/^Agent: Coding/, /^Review/);
  await expect(page.getByRole("button", { name: /^Mode:/ })).toHaveCount(0);
  await page.getByRole("button", { name: "Model: local/large" }).click();
  await expect(page.getByRole("menuitemradio", { name: /^Inherit/ })).toContainText("from your settings");
  await expect(page.getByRole("menuitemradio", { name: /^local\/small/ })).toBeVisible();
  await checkView(page, "defaults-chips");

  await stage.stopEngine();
  await stage.startEngine();
  const notices = page.getByRole("status", { name: "Notices" });
  await page.goto("about:blank");
  const doctor = page.waitForResponse(/app\.doctor/);
  await page.goto(stage.url);
  await doctor;
  await expect(notices).toContainText("Events wait");
  await expect(notices.getByText(/config.yaml, line 2/)).toHaveCount(1);
});
