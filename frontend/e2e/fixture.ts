import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import type { Project } from "../src/api/ops.gen";
import { href, type Route } from "../src/ui/route";
import { type Stage, startStage } from "./stage";

export { model } from "./model";
export { expect };

interface Fixtures {
  /** An engine of the test's own, with no project. */
  stage: Stage;
  /** acme/api, added as the project "api". */
  project: Project;
  /** Opens the app at a route. The test fails if the page throws or breaks its content policy. */
  open: (route?: Route) => Promise<void>;
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  stage: async ({}, use) => {
    const stage = await startStage();
    await use(stage);
    await stage.close();
  },
  project: async ({ stage }, use) => use(await stage.call("projects.add", { path: stage.checkout })),
  open: async ({ page, stage }, use) => {
    const problems: string[] = [];
    page.on("pageerror", (error) => problems.push(error.stack ?? error.message));
    page.on("console", (line) => line.text().includes("Content Security Policy") && problems.push(line.text()));
    await page.emulateMedia({ reducedMotion: "reduce" });
    await use(async (route) => {
      if (page.url() === "about:blank") await page.goto(stage.url);
      if (route) await page.evaluate((hash) => location.assign(hash), href(route));
    });
    expect(problems).toEqual([]);
  },
});

/**
 * Checks the view with axe, and that nothing sticks out of the window. With SCREENSHOTS set to a folder,
 * it does so in both themes and leaves NAME-light.png and NAME-dark.png there.
 */
export async function checkView(page: Page, name: string) {
  const folder = process.env.SCREENSHOTS;
  for (const colorScheme of folder ? (["dark", "light"] as const) : [undefined]) {
    await page.emulateMedia({ colorScheme });
    if (folder) await page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`), animations: "disabled" });
    // Text that is fading in has too little contrast for a moment. A true fault stays.
    await expect(() => measure(page, name)).toPass({ timeout: 30_000 });
  }
}

async function measure(page: Page, name: string) {
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .withTags(["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"])
    // A toast is measured while it fades, and focus guards are hidden on purpose.
    .exclude("[data-sonner-toaster], [data-base-ui-focus-guard]")
    .analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${name}: ${id}: ${node.html}`))).toEqual([]);
  const overflow = await page.locator("main").evaluate((main) => main.scrollWidth - main.clientWidth);
  expect(overflow, `${name} is wider than the window`).toBe(0);
}
