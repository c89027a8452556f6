import { QueryClient, QueryObserver } from "@tanstack/react-query";
import { expect, onTestFinished, test, vi } from "vitest";
import type { FeedBatch, Topic } from "./ops.gen";
import { concerns, refresher } from "./refresh";

const batch = (topic: Topic, id: string): FeedBatch => ({ seq: 1, reset: false, changes: [{ topic, id }] });

test.each([
  [batch("sessions", "a"), ["sessions.get", { id: "b" }], true],
  [batch("settings", ""), ["sessions.get", { id: "b" }], false],
  [batch("changes", "a"), ["changes.list", { id: "a" }], true],
  [batch("changes", "a"), ["changes.list", { id: "b" }], false],
  [batch("changes", ""), ["changes.list", { id: "b" }], true],
  [batch("events", "a"), ["events.list", { trigger: "b" }], false],
  [batch("events", "a"), ["triggers.list", { project: "p" }, "pages"], true],
  [{ seq: 1, reset: true, changes: [] }, ["sessions.search", { query: "x" }], true],
])("%j concerns %j: %s", (changed, key, expected) => {
  expect(concerns(changed, key)).toBe(expected);
});

test("changes during a fetch let it finish, and cause exactly one more", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const client = new QueryClient();
  const refresh = refresher(client);
  const answers: ((value: string) => void)[] = [];
  const observer = new QueryObserver(client, {
    queryKey: ["app.status", {}],
    queryFn: () => new Promise<string>((resolve) => answers.push(resolve)),
  });
  onTestFinished(observer.subscribe(() => {}));

  for (let i = 0; i < 10; i++) {
    refresh(batch("sessions", "a"));
    await vi.advanceTimersByTimeAsync(100);
  }
  expect(answers).toHaveLength(1);
  answers[0]?.("old");
  await vi.advanceTimersByTimeAsync(100);
  expect(observer.getCurrentResult().data).toBe("old");
  answers[1]?.("new");
  await vi.advanceTimersByTimeAsync(100);
  expect(observer.getCurrentResult().data).toBe("new");
  expect(answers).toHaveLength(2);
});
