import type { FeedBatch, Operations, operations } from "./ops.gen";

export type OpName = keyof Operations;
export type In<N extends OpName> = Operations[N]["in"];
export type Out<N extends OpName> = Operations[N]["out"];
export type QueryName = { [N in OpName]: (typeof operations)[N]["query"] extends true ? N : never }[OpName];

/** Whether changes are arriving. A refused page has a wrong token, so trying again cannot help. */
export type Connection = "live" | "lost" | "refused";

/** A way to reach the engine. */
export interface Transport {
  call(name: OpName, input: unknown): Promise<unknown>;
  /** Follows the feed for the life of the page. The first batch after a gap is a reset. */
  listen(onBatch: (batch: FeedBatch) => void, onConnection: (state: Connection) => void): void;
}
