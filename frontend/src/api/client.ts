import { QueryClient } from "@tanstack/react-query";
import { useSyncExternalStore } from "react";
import { browserTransport } from "./browser";
import { desktopTransport } from "./desktop";
import { type Fault, toFault } from "./fault";
import type { FeedBatch } from "./ops.gen";
import { refresher } from "./refresh";
import type { Connection, In, OpName, Out } from "./transport";

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: Fault;
  }
}

const transport = window.go && window.runtime ? desktopTransport(window.go.app, window.runtime) : browserTransport();

/** Runs an operation. It rejects only with a Fault. */
export async function call<N extends OpName>(name: N, input: In<N>): Promise<Out<N>> {
  try {
    return (await transport.call(name, input)) as Out<N>;
  } catch (reason) {
    throw toFault(reason);
  }
}

/** Holds answers until the feed says that they changed. The engine is local, so being offline pauses nothing. */
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Infinity, gcTime: 30_000, retry: false, networkMode: "always", refetchOnWindowFocus: false },
    mutations: { networkMode: "always" },
  },
});

const batchListeners = new Set([refresher(queryClient)]);
const connectionListeners = new Set<() => void>();
let connection: Connection = "live";

transport.listen(
  (batch) => {
    for (const listener of batchListeners) listener(batch);
  },
  (state) => {
    connection = state;
    for (const listener of connectionListeners) listener();
  },
);

function adder<T>(listeners: Set<T>) {
  return (listener: T) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  };
}

/** Subscribes to the raw feed, and returns the way to unsubscribe. */
export const onBatch = adder<(batch: FeedBatch) => void>(batchListeners);

const onConnection = adder(connectionListeners);

/** Whether the engine's changes are reaching this page. */
export function useConnection(): Connection {
  return useSyncExternalStore(onConnection, () => connection);
}
