import { checkView, expect, test } from "./fixture";

test("a token is made, shown once, narrowed and revoked", async ({ page, stage, project, open, request }) => {
  await page.setViewportSize({ width: 900, height: 800 });
  await open({ page: "settings", section: "tokens" });
  const section = page.getByRole("region", { name: "Tokens" });
  await expect(section).toContainText("No tokens yet.");
  await section.scrollIntoViewIfNeeded();
  await checkView(page, "tokens-empty");

  await section.getByRole("button", { name: "New token" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Name").fill("two words");
  await page.keyboard.press("Enter");
  await expect(dialog.getByRole("alert")).toContainText("letters, digits");
  await dialog.getByLabel("Name").fill("dashboard");
  await dialog.getByRole("switch", { name: "read" }).click();
  await checkView(page, "tokens-new");
  await dialog.getByRole("button", { name: "Make token" }).click();
  const secret = await dialog.getByLabel("Secret").inputValue();
  await checkView(page, "tokens-secret");
  await dialog.getByRole("button", { name: "Done" }).click();
  await expect(section).toContainText("Never used");

  const status = async () => {
    const address = new URL("/api/projects.get", stage.url).href;
    const headers = { Authorization: `Bearer ${secret}` };
    return (await request.post(address, { headers, data: { id: project.id } })).status();
  };
  expect(await status()).toBe(200);
  await expect(section).toContainText("Used");
  await checkView(page, "tokens");

  await section.getByRole("button", { name: "Change the grants of dashboard" }).click();
  await dialog.getByRole("switch", { name: "read" }).click();
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(section).toContainText("No grants");
  expect(await status()).toBe(403);

  await section.getByRole("button", { name: "Revoke dashboard" }).click();
  await page.getByRole("alertdialog").getByRole("button", { name: "Revoke" }).click();
  await expect(section).toContainText("No tokens yet.");
  expect(await status()).toBe(401);
});
