import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Operations } from "../src/api/ops.gen";
import { stageProgram } from "./build";
import type { Step } from "./model";

interface Issue {
  title: string;
  body?: string;
  author?: "maintainer" | "teammate" | "stranger";
  labels?: string[];
  assignees?: string[];
}

interface Pull {
  Number: number;
  Title: string;
  Body: string;
  Head: string;
  Base: string;
}

interface ModelRequest {
  Model: string;
  Effort: string;
  Text: string;
  Results: string[] | null;
  Images: number;
}

export type Stage = Awaited<ReturnType<typeof startStage>>;

/** Starts the real engine on a scratch account, with the stand-ins for GitHub (acme/api) and the model. */
export async function startStage() {
  const child = spawn(stageProgram);
  const closed = once(child, "close");
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  let complaints = "";
  child.stderr.on("data", (chunk) => {
    complaints += chunk;
  });

  async function reply<T>(): Promise<T> {
    const line = await lines.next();
    if (line.done) {
      await closed;
      throw new Error(`The stage ended.\n${complaints}`);
    }
    const { result, error } = JSON.parse(line.value);
    if (error) throw new Error(error);
    return result;
  }
  function scene<T = void>(name: string, rest: object = {}): Promise<T> {
    child.stdin.write(`${JSON.stringify({ do: name, ...rest })}\n`);
    return reply();
  }

  /** `checkout` is a clone of acme/api, and `dir` a scratch folder around it. `slack` is the stand-in's Web API. */
  const place = await reply<{ url: string; checkout: string; dir: string; slack: string }>();

  return Object.assign(place, {
    /** Runs an operation as the user. */
    async call<N extends keyof Operations>(name: N, input: Operations[N]["in"]): Promise<Operations[N]["out"]> {
      const { origin, hash } = new URL(place.url);
      const response = await fetch(`${origin}/api/${name}`, {
        method: "POST",
        headers: { Authorization: `Bearer ${new URLSearchParams(hash.slice(1)).get("token")}` },
        body: JSON.stringify(input),
      });
      if (!response.ok) throw new Error(`${name}: ${await response.text()}`);
      return response.json();
    },

    openIssue: (issue: Issue) => scene<number>("openIssue", { issue }),
    label: (number: number, name: string) => scene("label", { number, name }),
    assign: (number: number, name: Issue["author"]) => scene("assign", { number, name }),
    /** Comments as the signed-in user. */
    comment: (number: number, text: string) => scene("comment", { number, text }),
    /** An owner's first board is OWNER/1. */
    addBoard: (owner: string, title: string, ...statuses: string[]) =>
      scene("addBoard", { name: owner, text: title, names: statuses }),
    move: (number: number, board: string, status: string) => scene("move", { number, name: board, text: status }),
    setScopes: (...names: string[]) => scene("scopes", { names }),
    addWorkflow: (name: string) => scene("addWorkflow", { name }),
    failRun: (run: { workflow?: string; branch?: string }, log: string) => scene("failRun", { run, text: log }),
    /** Commits files on GitHub, not in the checkout. */
    commit: (branch: string, files: Record<string, string>) => scene<string>("commit", { name: branch, files }),
    pulls: async () => (await scene<Pull[] | null>("pulls")) ?? [],
    requestChanges: (number: number, text: string) => scene("requestChanges", { number, text }),
    merge: (number: number) => scene("merge", { number }),
    /** Without access, GitHub answers 404 for acme/api. */
    setAccess: (on: boolean) => scene("access", { on }),
    setOffline: (on: boolean) => scene("offline", { on }),
    /** From the engine's next start, claude has a subscription in place of a key. */
    subscribe: () => scene("subscribe"),
    uninstall: (name: "claude") => scene("uninstall", { name }),

    /** A conversation whose latest user message contains `match` follows the steps. */
    script: (match: string, ...steps: Step[]) => scene("script", { text: match, steps }),
    release: (gate: string) => scene("release", { name: gate }),
    modelRequests: async () => (await scene<ModelRequest[] | null>("modelRequests")) ?? [],

    /** With the engine stopped, adds "Step 1." and so on to a session, and then a result of 10 MB. */
    lengthen: (session: string, messages: number) => scene("lengthen", { name: session, number: messages }),
    stopEngine: () => scene("stopEngine"),
    async startEngine() {
      place.url = await scene<string>("startEngine");
    },

    /** Fails if the engine crashed, or a stand-in got a request that it did not expect. */
    async close() {
      child.stdin.end();
      const [code] = await closed;
      if (code !== 0) throw new Error(complaints);
    },
  });
}
