import type { Query, QueryClient } from "@tanstack/react-query";
import { type FeedBatch, operations, type Topic } from "./ops.gen";
import type { OpName } from "./transport";

/** The topics whose changes carry the id that a query asks by. */
const byId: readonly Topic[] = ["messages", "changes", "events"];
const gatherMs = 20;

/** Reports whether a batch may have changed the answer to a query keyed [operation, input, ...]. */
export function concerns(batch: FeedBatch, queryKey: readonly unknown[]): boolean {
  const [name, input] = queryKey as [OpName, { id?: string; trigger?: string }?];
  if (!Object.hasOwn(operations, name)) return false;
  if (batch.reset) return true;
  const topics: readonly Topic[] = operations[name].topics;
  const asked = input?.trigger ?? input?.id;
  return batch.changes.some(
    ({ topic, id }) => topics.includes(topic) && (!byId.includes(topic) || !id || !asked || id === asked),
  );
}

/**
 * Returns a function that refetches what a batch concerns. A fetch under way is left to finish and then
 * repeated once, so a steady stream of changes neither cancels fetches nor loses its last change.
 */
export function refresher(client: QueryClient): (batch: FeedBatch) => void {
  const cache = client.getQueryCache();
  const stale = new Set<Query>();
  let timer: ReturnType<typeof setTimeout> | undefined;

  function flush() {
    timer = undefined;
    for (const query of stale) {
      if (query.state.fetchStatus !== "idle") continue;
      stale.delete(query);
      void client.invalidateQueries({ queryKey: query.queryKey, exact: true });
    }
  }
  function schedule() {
    if (timer === undefined) timer = setTimeout(flush, gatherMs);
  }

  cache.subscribe(({ type, query }) => {
    if (type === "updated" && stale.has(query)) schedule();
  });
  return (batch) => {
    for (const query of cache.getAll()) if (concerns(batch, query.queryKey)) stale.add(query);
    schedule();
  };
}
