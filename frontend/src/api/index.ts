export { call, onBatch, queryClient, useConnection } from "./client";
export { desktop, onDesktop } from "./desktop";
export { Fault, toFault } from "./fault";
export { opQuery, useAction, useOp, usePages } from "./hooks";
export * from "./ops.gen";
export type { In, OpName, Out } from "./transport";
