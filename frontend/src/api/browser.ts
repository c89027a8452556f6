import { Fault } from "./fault";
import type { Transport } from "./transport";

const reconnectMs = 1000;

/** Moves a token from the address to the tab's storage, so that it stays out of history and bookmarks. */
function takeToken(): boolean {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token === null) return false;
  sessionStorage.setItem("token", token);
  history.replaceState(null, "", location.pathname);
  return true;
}

/** Calls `onLine` with each line of a stream, however the lines fall across its chunks. */
export async function readLines(body: ReadableStream<Uint8Array>, onLine: (line: string) => void) {
  const reader = body.getReader();
  const decoder = new TextDecoder();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + decoder.decode(chunk.value, { stream: true })).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) onLine(line);
  }
}

/** Reaches `switchboard serve --listen`, which also served this page. */
export function browserTransport(): Transport {
  takeToken();
  // Pasting a new address into an open tab changes only the hash.
  addEventListener("hashchange", () => takeToken() && location.reload());
  const headers = { Authorization: `Bearer ${sessionStorage.getItem("token") ?? ""}` };

  return {
    async call(name, input) {
      // A closing tab's last word must outlive it.
      const keepalive = name === "app.viewing";
      const response = await fetch(`/api/${name}`, {
        method: "POST",
        headers,
        keepalive,
        body: JSON.stringify(input),
      }).catch(() => {
        throw new Fault({
          kind: "no-engine",
          message: "Switchboard does not answer. Check that `switchboard serve --listen` is running.",
        });
      });
      if (!response.ok) throw new Error(await response.text());
      return response.json();
    },
    async listen(onBatch, onConnection) {
      for (;;) {
        try {
          const response = await fetch("/api/feed", { headers });
          if (response.status === 401) return onConnection("refused");
          if (response.ok && response.body) {
            onConnection("live");
            await readLines(response.body, (line) => onBatch(JSON.parse(line)));
          }
        } catch {
          // A stream that breaks is handled like one that ends.
        }
        onConnection("lost");
        await new Promise((resolve) => setTimeout(resolve, reconnectMs));
      }
    },
  };
}
