import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { checkView, expect, model, test } from "./fixture";

const npmServer = (name: string) =>
  fileURLToPath(new URL(`../../build/tools/node_modules/@modelcontextprotocol/${name}/dist/index.js`, import.meta.url));

test("a server is added in Settings, and a trigger is built from what it holds", async ({
  page,
  stage,
  project,
  open,
}) => {
  const memory = {
    command: process.execPath,
    args: [npmServer("server-memory")],
    env: { MEMORY_FILE_PATH: join(stage.dir, "graph") },
  };
  await page.setViewportSize({ width: 900, height: 860 });
  await open({ page: "settings", section: "mcp-servers" });
  const section = page.getByRole("region", { name: "MCP servers" });
  await expect(section).toContainText("None yet");
  await section.getByRole("button", { name: "Add server…" }).click();
  const dialog = page.getByRole("dialog", { name: "Add an MCP server" });
  await dialog.getByRole("textbox", { name: "Name" }).fill("memory");
  await dialog.getByRole("textbox", { name: "Command" }).fill(`"${memory.command}" "${memory.args[0]}"`);
  await dialog.getByRole("button", { name: "Add variable" }).click();
  await expect(dialog.getByLabel("Name of variable 1")).toBeFocused();
  await page.keyboard.insertText("MEMORY_FILE_PATH");
  await dialog.getByLabel("Value of variable 1").fill(memory.env.MEMORY_FILE_PATH);
  await dialog.getByRole("switch", { name: "Secret" }).click();
  await dialog.getByRole("button", { name: "Add server" }).click();
  await expect(dialog.getByRole("alert")).toContainText("keyring cannot be used");
  await checkView(page, "server-dialog");
  await dialog.getByRole("switch", { name: "Secret" }).click();
  await dialog.getByLabel("Value of variable 1").press("Enter");
  const row = section.getByRole("listitem", { name: "memory" });
  await expect(row).toContainText("Connected");
  await row.getByText("Recent stderr").click();
  await expect(row).toContainText("running on stdio");

  const broken = { command: "sh", args: ["-c", `echo ${"very ".repeat(40)}broken\u3164 >&2; exit 3`] };
  writeFileSync(join(stage.checkout, ".mcp.json"), JSON.stringify({ mcpServers: { shared: broken, another: broken } }));
  await page.reload();
  await section.getByRole("button", { name: "Add shared" }).click();
  const shared = section.getByRole("listitem", { name: "shared" });
  await shared.getByRole("button", { name: "Review…" }).click();
  await expect(page.getByRole("alertdialog")).toContainText("brokenU+3164 >&2; exit 3");
  await checkView(page, "server-approval");
  await page.getByRole("button", { name: "Approve" }).click();
  await shared.getByRole("button", { name: "Reconnect" }).click();
  await expect(shared).toContainText("ended (exit status 3)");

  await stage.script("has changed", model.say("Seen."));
  const note = (tool: string, input: object) =>
    stage.call("servers.call", { server: "memory", tool, arguments: JSON.stringify(input) });
  await open({ page: "project", id: project.id, tab: "triggers" });
  await page.getByRole("button", { name: "New trigger" }).first().click();
  const editor = page.getByRole("dialog", { name: "New trigger" });
  await editor.getByRole("radio", { name: "An MCP resource changes" }).click();
  await test.step("the keys in a dialog on top of the editor are that dialog's", async () => {
    await editor.getByRole("button", { name: "Add server…" }).click();
    const name = dialog.getByRole("textbox", { name: "Name" });
    await name.press("Enter");
    await expect(name).toHaveAttribute("aria-invalid", "true");
    await name.fill("nothing");
    await name.press("ControlOrMeta+Enter");
    await expect(dialog.getByRole("textbox", { name: "Command" })).toHaveAttribute("aria-invalid", "true");
    await dialog.getByRole("button", { name: "Cancel" }).click();
  });
  await editor.getByRole("button", { name: "Server: Pick one" }).click();
  await page.getByRole("menuitemradio", { name: "memory" }).click();
  const listed = editor.getByRole("button", { name: /knowledge-graph.*application\/json/ });
  await expect(listed).toBeVisible();
  await checkView(page, "resource-list");
  await listed.click();
  const preview = editor.getByRole("region", { name: "Preview" });
  await expect(preview).toContainText("entities[]");
  await note("create_entities", { entities: [{ name: "build", entityType: "green", observations: [] }] });
  await expect(preview).toContainText("entities[1]");
  await preview.getByRole("button", { name: "Contents of json.entities?.[0]" }).click();
  await preview.getByRole("button", { name: "entityType" }).click();
  const filter = editor.getByRole("textbox", { name: "Filter" });
  await expect(filter).toHaveValue('json.entities?.[0]?.entityType == "green"');
  await expect(editor.getByText("Right now: true")).toBeVisible();
  await checkView(page, "resource-preview");
  await filter.fill("len(jsno.entities) > 1");
  await expect(editor.locator("pre")).toHaveText("len(jsno.entities) > 1\n    ^");
  await checkView(page, "resource-caret");
  await filter.fill("len(json.entities) > 1");
  await expect(editor.getByText("Right now: false")).toBeVisible();
  await editor.getByRole("button", { name: "Create trigger" }).click();
  await expect(editor).toBeHidden();
  await note("create_entities", { entities: [{ name: "test", entityType: "failed", observations: [] }] });

  await open({ page: "settings", section: "mcp-servers" });
  await expect(row).toContainText(/1 trigger listens · Push · Last event: (just now|\d+[sm] ago)/);
  await section.scrollIntoViewIfNeeded();
  await checkView(page, "servers");
  await row.getByRole("button", { name: "More for memory" }).click();
  await page.getByRole("menuitem", { name: "Remove…" }).click();
  await page.getByRole("button", { name: "Remove", exact: true }).click();
  await expect(page.getByRole("alert")).toContainText("memory is used by “When memory://knowledge-graph says");
});
