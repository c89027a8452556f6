import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkView, expect, test } from "./fixture";

test("settings are exported, previewed and imported, and commands wait", async ({ page, stage, project, open }) => {
  await stage.call("projects.update", { id: project.id, commands: { install: "npm ci", test: "", build: "" } });
  await stage.call("servers.add", { name: "notes", command: ["notes-mcp"], env: [], headers: [] });
  await open({ page: "settings" });
  await page.getByRole("button", { name: "Export…" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("switch", { name: "Profiles" }).click();
  await checkView(page, "export");
  const download = page.waitForEvent("download");
  await dialog.getByRole("button", { name: "Export" }).click();
  const file = JSON.parse(readFileSync(await (await download).path(), "utf8"));
  expect(Object.keys(file).sort().join(" ")).toBe(
    "folders format pipelines projects servers settings triggers version",
  );
  expect(file.servers).toEqual([{ name: "notes", command: ["notes-mcp"] }]);

  async function pick(content: unknown) {
    const chooser = page.waitForEvent("filechooser");
    await page.getByRole("button", { name: "Import…" }).click();
    const buffer = Buffer.from(JSON.stringify(content, null, 2));
    await (await chooser).setFiles({ name: "team.json", mimeType: "application/json", buffer });
  }
  const bugs = {
    project: "api",
    name: "Bugs",
    filter: { kind: "issues", issues: { label: "bug" } },
    prompt: "Fix it.",
  };
  const submit = dialog.getByRole("button", { name: /^Import/ });

  await pick({ ...file, triggers: [{ ...bugs, choices: { mode: "bypassPermissions" } }] });
  await expect(dialog.getByRole("alert")).toContainText(/Line \d+, triggers\[0\]\.choices\.mode: .*Bypass/);
  await expect(submit).toBeDisabled();
  await dialog.getByRole("button", { name: "Cancel" }).click();

  await pick({
    ...file,
    settings: { ...file.settings, autoPerDay: 200, editor: "zed --wait" },
    folders: [{ project: "api", path: "~/elsewhere/api" }],
    projects: [{ name: "api", commands: { install: "npm ci && npm run setup" } }],
    servers: [{ name: "notes", command: ["notes-mcp", "--write"], env: [{ name: "API_KEY", secret: true }] }],
    triggers: [bugs, { name: "Tidy", filter: { kind: "hand" }, steps: [{ kind: "command", command: "true" }] }],
  });
  await expect(dialog.getByRole("list", { name: "Warnings" })).toContainText("a day rises from 50 to 200");
  await expect(submit).toBeDisabled();
  const folder = dialog.getByRole("textbox", { name: "api" });
  await folder.fill(join(stage.dir, "typo"));
  await folder.press("Enter");
  await expect(dialog.getByRole("alert")).toContainText("There is no folder");
  await folder.fill(stage.checkout);
  await folder.press("Enter");
  await expect(dialog.getByRole("region", { name: "Triggers" })).toContainText("api › Bugs");
  await expect(dialog.getByRole("region", { name: "MCP servers" })).toContainText("--write");
  await dialog.getByRole("switch", { name: "Use as my editor" }).click();
  await expect(dialog.getByRole("region", { name: "Settings" })).toContainText("zed --wait");
  await checkView(page, "import");
  await dialog.getByRole("radio", { name: "Replace" }).click();
  await submit.click();
  await expect(dialog).toContainText(/To go back.*backups.settings-/);
  await dialog.getByRole("button", { name: "Done" }).click();
  await expect(page.getByRole("textbox", { name: "Editor" })).toHaveValue("zed --wait");
  await expect(page.getByRole("listitem", { name: "notes" })).toContainText("Awaits approval");
  await open({ page: "macros" });
  await expect(page.getByRole("article", { name: "Tidy" })).toContainText("does not run until you approve it");

  await open({ page: "project", id: project.id, tab: "triggers" });
  await expect(page.getByText("Imported. Check it, then resume.")).toBeVisible();
  const shared = { defaults: { model: "opus" }, commands: { test: "npm test" }, triggers: [bugs] };
  writeFileSync(join(stage.checkout, ".switchboard.json"), JSON.stringify(shared));
  await page.getByRole("main").getByRole("link", { name: "Settings" }).click();
  await expect(page.getByText(".switchboard.json has triggers, which are ignored")).toBeVisible();
  const install = page.getByRole("region", { name: "The install command from a file" });
  await expect(install).toContainText("npm ci && npm run setup");
  await install.getByRole("button", { name: "Approve" }).click();
  await expect(install).toContainText("Approved");
  await expect(page.getByRole("region", { name: "The test command from a file" })).toContainText("Awaits approval");
  await checkView(page, "commands");
});
