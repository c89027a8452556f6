import fc from "fast-check";
import { expect, test } from "vitest";
import type { Message, ReadMessages, Transcript } from "@/api";
import { Reader } from "./reader";
import { holds, nest } from "./rows";
import { from, until } from "./run";

function message(seq: number, rest: Partial<Message> = {}): Message {
  return { seq, rev: seq, kind: "text", text: "", extra: {}, at: "", ...rest };
}

/** A conversation that is read as the engine's store reads one. */
class Conversation {
  messages: Message[] = [];
  rev = 0;
  reads = 0;

  add(count: number) {
    for (let i = 0; i < count; i++) this.messages.push(message(3 * this.messages.length + 3, { rev: ++this.rev }));
  }

  rewrite(index: number) {
    const old = this.messages[index % this.messages.length];
    if (old) this.messages[index % this.messages.length] = { ...old, rev: ++this.rev };
  }

  read = async ({ limit = 100, before, after, changedSince }: Omit<ReadMessages, "id">): Promise<Transcript> => {
    this.reads++;
    let found = this.messages.filter(({ seq }) => (after ? seq > after : !before || seq < before));
    if (changedSince !== undefined) found = found.filter(({ rev }) => rev > changedSince).sort((a, b) => a.rev - b.rev);
    const forwards = changedSince !== undefined || after;
    const messages = forwards ? found.slice(0, limit) : found.slice(-limit);
    const more = found.length > limit;
    return { messages, more, rev: more && changedSince !== undefined ? (messages.at(-1)?.rev ?? 0) : this.rev };
  };
}

test("a run is an unbroken, current stretch after any mix of writes, paging and trimming", async () => {
  const action = fc.tuple(
    fc.constantFrom("add", "rewrite", "older", "newer", "refresh", "open", "from", "until"),
    fc.nat(130),
  );
  await fc.assert(
    fc.asyncProperty(fc.nat(200), fc.array(action), async (initial, actions) => {
      const conversation = new Conversation();
      conversation.add(initial);
      const reader = new Reader(conversation.read);
      void reader.open();
      for (const [name, n] of actions) {
        if (name === "add" || name === "rewrite") conversation[name](n);
        else if (name === "open") void reader.open(conversation.messages[n]?.seq);
        else if (name === "from" || name === "until") {
          void reader.trim((run) => {
            const at = run.messages[n + 1];
            return at ? { from, until }[name](run, at.seq) : run;
          });
        } else void reader[name]();
        for (let tick = 0; tick < n % 7; tick++) await Promise.resolve();
      }
      do await reader.refresh();
      while (reader.snapshot().run?.rev !== conversation.rev);

      const { messages = [], older, newer } = reader.snapshot().run ?? {};
      const start = Math.max(
        0,
        conversation.messages.findIndex(({ seq }) => seq === messages[0]?.seq),
      );
      expect(messages).toEqual(conversation.messages.slice(start, start + messages.length));
      expect([older, newer]).toEqual([start > 0, start + messages.length < conversation.messages.length]);
    }),
  );
});

test("opening a long conversation reads one page", async () => {
  const conversation = new Conversation();
  conversation.add(50_000);
  const reader = new Reader(conversation.read);
  await reader.open();
  expect([conversation.reads, reader.snapshot().run?.messages.length]).toEqual([1, 50]);
});

test("a failed read keeps the run, and the next one clears the error", async () => {
  const conversation = new Conversation();
  conversation.add(2);
  let down = false;
  const reader = new Reader((window) => (down ? Promise.reject(new Error("down")) : conversation.read(window)));
  await reader.open();
  down = true;
  await reader.refresh();
  expect(reader.snapshot()).toMatchObject({ error: new Error("down"), run: { messages: conversation.messages } });
  down = false;
  await reader.refresh();
  expect(reader.snapshot().error).toBeUndefined();
});

test("a subagent's messages go under its call, unless the call is not loaded", () => {
  const call = message(1, { kind: "call", extra: { call: { id: "a", tool: "Agent", kind: "subagent", target: "" } } });
  const rows = nest([call, message(2), message(3, { parent: "a" }), message(4, { parent: "earlier" })]);
  expect(rows.map((row) => [row.message.seq, holds(row, 3)])).toEqual([
    [1, true],
    [2, false],
    [4, false],
  ]);
});
