import { join } from "node:path";
import { checkView, expect, test } from "./fixture";
import { changeSettings, longTitle } from "./scenes";

const memory = join(
  import.meta.dirname,
  "../../build/tools/node_modules/@modelcontextprotocol/server-memory/dist/index.js",
);

test("a macro is set up on a resource, runs on a change, and queues past the cap", async ({ page, stage, open }) => {
  const env = [{ name: "MEMORY_FILE_PATH", value: join(stage.dir, "graph") }];
  await stage.call("servers.add", { name: "memory", command: [process.execPath, memory], env, headers: [] });
  await changeSettings(stage, { macrosPerDay: 1 });
  const tool = (tool: string, input: object) =>
    stage.call("servers.call", { server: "memory", tool, arguments: JSON.stringify(input) });
  const note = (name: string) => tool("create_entities", { entities: [{ name, entityType: "a", observations: [] }] });
  await note("first");

  await page.setViewportSize({ width: 900, height: 860 });
  await open({ page: "macros" });
  await page.getByRole("button", { name: "New macro" }).click();
  const editor = page.getByRole("dialog", { name: "New macro" });
  await editor.getByRole("textbox", { name: "Name", exact: true }).fill(longTitle.slice(0, 80));
  await editor.getByRole("radio", { name: "An MCP resource changes" }).click();
  await editor.getByRole("button", { name: /^Server:/ }).click();
  await page.getByRole("menuitemradio", { name: "memory" }).click();
  await editor.getByRole("button", { name: /knowledge-graph.*application\/json/ }).click();
  await editor.getByRole("region", { name: "Preview" }).getByRole("button", { name: "entities", exact: true }).click();
  const filter = editor.getByRole("textbox", { name: "Filter" });
  await expect(filter).toHaveValue(/json\.entities/);
  await filter.fill("len(json.entities) % 2 == 0");
  await expect(editor.getByText("Right now: false")).toBeVisible();
  await checkView(page, "macro-resource");
  await editor.getByRole("button", { name: "Add a step" }).click();
  await page.getByRole("menuitem", { name: "Read an MCP resource" }).click();
  const step = editor.getByRole("region", { name: /^Step 1/ });
  await step.getByRole("textbox", { name: "Resource" }).fill("{{event.uri}}");
  await editor.getByRole("button", { name: "Create macro" }).click();

  const card = page.getByRole("article");
  await expect(card.getByTitle("push")).toBeVisible();
  await expect(page.getByText("No macro has run yet.")).toBeVisible();
  await note("second");
  await expect(page.getByRole("list", { name: "Recent runs" })).toContainText("Finished");
  await note("third");
  await stage.call("triggers.check", { id: (await stage.call("macros.list", {})).items[0]?.id ?? "" });
  await note("fourth");
  await expect(page.getByRole("list", { name: "Recent runs" })).toContainText("a day is the limit");
  await checkView(page, "macro-pushed");

  await open({ page: "upcoming" });
  const queued = page.getByRole("list", { name: "Queued macro runs" });
  await expect(queued).toContainText("a day is the limit");
  await checkView(page, "upcoming-macro");
  await queued.getByRole("button", { name: "Stop" }).click();
  await expect(queued).toBeHidden();
});
