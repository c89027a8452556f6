import { checkView, expect, model, test } from "./fixture";

test("notifications are set by kind, and the engine knows what is in view", async ({ page, stage, project, open }) => {
  let viewing = "";
  page.on("request", (request) => {
    if (request.url().endsWith("app.viewing")) viewing = request.postDataJSON().session;
  });
  await stage.script("Ask", model.question("Which shade?", "Black", "Grey"));
  const { id } = await stage.call("sessions.start", { project: project.id, prompt: "Ask" });
  await open({ page: "session", id });
  await expect(page).toHaveTitle("(1) Switchboard");
  await expect(page.getByRole("link", { name: "Needs you 1" })).toBeVisible();
  await expect.poll(() => viewing).toBe(id);
  // Playwright keeps every page focused. The real window's tests lose the focus in earnest.
  for (const [event, session] of [
    ["blur", ""],
    ["focus", id],
  ] as const) {
    await page.evaluate((type) => dispatchEvent(new Event(type)), event);
    await expect.poll(() => viewing).toBe(session);
  }

  await open({ page: "settings", section: "notifications" });
  await expect.poll(() => viewing).toBe("");
  const toggle = (group: string, name: string) =>
    page.getByRole("group", { name: group }).getByRole("switch", { name });
  await expect(toggle("A session needs you", "Sound")).toBeChecked();
  // Three changes at once, of which none may undo another.
  await page.getByRole("region", { name: "Notifications" }).evaluate((section) => {
    const switches = section.querySelectorAll<HTMLElement>("[role=switch]");
    for (const i of [0, 3, 5]) switches[i]?.click();
  });
  await expect(toggle("A session finishes", "Sound")).toBeChecked();
  expect(await stage.call("settings.get", {})).toMatchObject({
    notifyStarted: "off",
    notifyNeedsYou: "quiet",
    notifyFinished: "sound",
    notifyFailed: "quiet",
  });
  await checkView(page, "notifications");

  await stage.call("sessions.stop", { id });
  await expect(page).toHaveTitle("Switchboard");
});
