import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { build } from "vite";

const root = join(import.meta.dirname, "../..");

/** The program that sets a stage, from backend/testkit/stage/browser. */
export const stageProgram = join(root, "build/cache/stage", process.platform === "win32" ? "browser.exe" : "browser");

/** Builds the stage and, unless one is given, a switchboard with the present pages in it. */
export default async function buildAll() {
  execFileSync("go", ["build", "-buildvcs=false", "-o", stageProgram, "./backend/testkit/stage/browser"], {
    cwd: root,
  });
  if (process.env.SWITCHBOARD_TEST_BINARY) return;
  await build({ root: join(root, "frontend"), logLevel: "error" });
  process.env.SWITCHBOARD_TEST_BINARY = execFileSync(stageProgram, ["binary"], { cwd: root, encoding: "utf8" }).trim();
}
