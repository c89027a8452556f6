import { checkView, expect, model, test } from "./fixture";
import { sessionPage } from "./session-page";

const answer = `## What I found

The **export** drops the zone. See [the issue](https://github.com/acme/api/issues/1).

\`\`\`go
// sortKey orders rows.
func sortKey(r Row) string {
\treturn r.At.UTC().Format("15:04")
}
\`\`\`

| Input | Output |
|---|---|
| +02:00 | Z |

- [x] Reproduce
- [ ] Fix
`;

const pixel =
  "iVBORw0KGgoAAAANSUhEUgAAAAQAAAAEAQMAAACTPww9AAAAA1BMVEVtP+Afoa3tAAAAC0lEQVQI12NggAAAAAgAAS8g3TEAAAAASUVORK5CYII=";

test("a session started by hand streams, takes follow-ups and keeps its draft", async ({
  page,
  context,
  stage,
  project,
  open,
}) => {
  const view = sessionPage(page);
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await stage.script(
    "Explain the export",
    model.think("The zone is lost somewhere."),
    model.todos(
      { text: "Read the code", state: "done" },
      { text: "Find the cause", state: "doing" },
      { text: "Fix it", state: "pending" },
    ),
    model.subagent("Look for callers", model.bash("ls"), model.say("There are two callers.")),
    model.write("notes.md", "# Notes\n\nThe zone is dropped.\n"),
    model.saySlowly(answer, 20, 10),
    model.gate("answered"),
  );
  await stage.script("Also the import", model.say("The import is fine."));
  await open({ page: "new", projectId: project.id });
  const prompt = page.getByRole("textbox", { name: "What should Claude do?" });
  await prompt.fill("Explain the export");
  await prompt.evaluate((field, data) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(
      new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], "shot.png", { type: "image/png" }),
    );
    field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, pixel);
  await expect(page.getByRole("img", { name: "Image 1" })).toBeVisible();
  await view.choose(/^Mode:/, /^Accept edits/);
  await checkView(page, "new-session");
  await page.keyboard.press("ControlOrMeta+Enter");

  await expect(view.conversation.getByRole("cell", { name: "+02:00" })).toBeVisible();
  await expect(view.conversation.locator(".hljs-keyword").first()).toHaveText("func");
  await view.composer.fill("Also the import,");
  await view.composer.press("Shift+Enter");
  await page.keyboard.type("please");
  await page.keyboard.press("Enter");
  await expect(view.conversation.getByText("Waiting for the agent to read it")).toBeInViewport();
  await checkView(page, "session-working");
  await stage.release("answered");
  await expect(view.conversation.getByText("The import is fine.")).toBeInViewport();
  await view.reaches("Finished");
  const requests = await stage.modelRequests();
  expect(requests[0]?.Images).toBe(1);
  expect(requests.at(-1)?.Text).toContain("Also the import,\nplease");

  await view.conversation.getByRole("button", { name: "Copy code" }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toMatch(/^\/\/ sortKey.*}$/s);
  await view.conversation.getByRole("button", { name: /^Edited notes.md \+3/ }).click();
  await expect(view.conversation.getByText("The zone is dropped.")).toBeVisible();
  await expect(view.conversation.getByRole("button", { name: /^Ran ls/ })).toBeHidden();
  await view.conversation.getByRole("button", { name: /^Subagent Look for callers/ }).click();
  await view.conversation.getByRole("button", { name: /^Ran ls/ }).click();
  await view.conversation.getByRole("button", { name: "Thought" }).click();
  await expect(view.conversation.getByText("The zone is lost somewhere.")).toBeVisible();
  await expect(view.conversation.getByRole("img", { name: "Image 1" })).toBeVisible();
  await page.getByRole("button", { name: /^To-do 1 of 3/ }).click();
  await checkView(page, "session-unfolded");

  await view.choose(/^Mode:/, /^Plan/);
  await expect(page.getByRole("button", { name: "Mode: Plan" })).toBeVisible();
  await test.step("a picture is pasted also when the event leaves it out, as WebKitGTK's does", async () => {
    await view.composer.evaluate(async (field, data) => {
      const picture = new Blob([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], { type: "image/png" });
      await navigator.clipboard.write([new ClipboardItem({ "image/png": picture })]);
      field.dispatchEvent(new ClipboardEvent("paste", { clipboardData: new DataTransfer(), bubbles: true }));
    }, pixel);
    await page.getByRole("button", { name: "Remove image 1" }).click();
  });
  await view.composer.fill("Not sent yet");
  await page.reload();
  await expect(view.composer).toHaveValue("Not sent yet");
});

test("hostile Markdown loads nothing, runs nothing and leaves the page where it is", async ({
  page,
  stage,
  project,
  open,
}) => {
  const view = sessionPage(page);
  const bait = `${new URL(stage.url).origin}/bait`;
  const hostile = [
    `${">".repeat(5000)} deep`,
    `${"[*a ".repeat(5000)}`,
    "<script>document.title = 'ran'</script>",
    `<img src="${bait}" onerror="document.title = 'ran'"><iframe src="${bait}"></iframe>`,
    `<meta http-equiv="refresh" content="0;url=${bait}">`,
    `![tracker](${bait}.png) ![inline](data:image/png;base64,${pixel})`,
    "[script](javascript:document.title='ran') [file](file:///notes.txt) [route](#/settings) [relative](/api)",
    `[web](${bait}) [mail](mailto:maintainer@example.com)`,
    "w".repeat(400),
  ];
  await stage.script("Read this", model.say(hostile.join("\n\n")));
  const fetched: string[] = [];
  page.on("request", (request) => request.url().includes("bait") && fetched.push(request.url()));
  await page.addInitScript(() => {
    window.open = (address) => {
      document.body.dataset.opened = String(address);
      return null;
    };
  });
  const { id } = await stage.call("sessions.start", { project: project.id, prompt: "Read this <b>now</b>" });
  await open({ page: "session", id });
  await view.reaches("Finished");
  const address = page.url();

  await expect(view.conversation.getByText("<script>document.title = 'ran'</script>")).toBeVisible();
  await expect(view.conversation.locator("img, script, iframe, meta, b")).toHaveCount(0);
  await expect(view.conversation.getByRole("link")).toHaveText([bait, bait, bait, "Image: tracker", "web", "mail"]);
  for (const name of ["script", "file", "route", "relative"])
    await view.conversation.getByText(name, { exact: true }).click();
  await view.conversation.getByRole("link", { name: "web" }).click();
  await expect(page.locator("body")).toHaveAttribute("data-opened", bait);
  expect([page.url(), fetched]).toEqual([address, []]);
  expect(await page.title()).not.toBe("ran");
  expect(await view.conversation.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
  await checkView(page, "session-hostile");
});

test("a long conversation is read a page at a time, from its end or from a search's hit", async ({
  page,
  stage,
  project,
  open,
}) => {
  const view = sessionPage(page);
  await stage.script("Count the steps", model.say("Counting."));
  const { id } = await stage.call("sessions.start", { project: project.id, prompt: "Count the steps" });
  await expect.poll(async () => (await stage.call("sessions.get", { id })).state).toBe("finished");
  await stage.stopEngine();
  await stage.lengthen(id, 2000);
  await stage.startEngine();
  const reads: { before?: number; after?: number }[] = [];
  page.on("request", (request) => request.url().endsWith("sessions.messages") && reads.push(request.postDataJSON()));
  await open({ page: "session", id });

  await expect(view.conversation.getByText("Step 2000.")).toBeInViewport();
  expect(reads.filter((read) => read.before)).toEqual([]);

  await view.conversation.getByRole("button", { name: /^Ran cat large.log/ }).click();
  await view.conversation.getByRole("button", { name: "Show all" }).click();
  await expect(view.conversation.getByRole("button", { name: "Show all" })).toBeHidden();
  const output = view.conversation.getByRole("group", { name: "Output" });
  await expect(async () => {
    await output.evaluate((box) => box.scrollTo(0, box.scrollHeight));
    await expect(output).toContainText("the last line", { timeout: 200 });
  }).toPass();
  expect((await output.textContent())?.length).toBeLessThan(50_000);

  await test.step("scrolling up loads older pages and lets go of the newest", async () => {
    while (reads.filter((read) => read.before).length < 9) {
      const loaded = page.waitForResponse(/sessions.messages/);
      await view.conversation.evaluate((box) => box.scrollTo(0, 0));
      await loaded;
      await expect.poll(() => view.conversation.evaluate((box) => box.scrollTop)).toBeGreaterThan(700);
    }
    await expect(view.conversation.getByText("Step 1552.")).toBeInViewport();
    await view.conversation.evaluate((box) => box.scrollTo(0, box.scrollHeight));
    await expect.poll(() => reads.some((read) => read.after)).toBe(true);
  });

  await page.keyboard.press("ControlOrMeta+k");
  const search = page.getByRole("combobox", { name: "Search" });
  await search.fill("no such words");
  await expect(page.getByText("Nothing matches")).toBeVisible();
  await search.fill("Step 1000.");
  await expect(page.getByRole("option", { name: /Count the steps/ })).toContainText("Step 1000.");
  await checkView(page, "search");
  await page.keyboard.press("Enter");
  await expect(view.conversation.locator("[aria-current]")).toContainText("Step 1000.");
  await expect(view.conversation.getByText("Step 1000.")).toBeInViewport();
  await checkView(page, "session-hit");
  await page.getByRole("button", { name: "Latest" }).click();
  await expect(view.conversation.getByText("Step 2000.")).toBeInViewport();
});
