import type { Message } from "@/api";

/** A message with, if it started a subagent, what that subagent did. */
export interface Row {
  message: Message;
  steps?: Row[];
  /** Whether it is the prompt that began a step of a run. */
  prompt?: boolean;
}

/** Moves each subagent's messages under its call. Those whose call is not loaded stay where they are. */
export function nest(messages: Message[]): Row[] {
  const rows: Row[] = [];
  const calls = new Map<string, Row>();
  let promptDue = false;
  for (const message of messages) {
    if (message.kind === "thinking" && !message.streaming && !message.text) continue;
    const row: Row = { message };
    if (message.kind === "user" && promptDue) row.prompt = true;
    if (message.kind === "user" || message.kind === "step") promptDue = message.kind === "step";
    const parent = message.parent ? calls.get(message.parent) : undefined;
    if (parent) {
      parent.steps ??= [];
      parent.steps.push(row);
    } else {
      rows.push(row);
    }
    if (message.extra.call) calls.set(message.extra.call.id, row);
  }
  return rows;
}

/** Whether a row is, or has among its steps, the message `seq`. */
export function holds(row: Row, seq: number): boolean {
  return row.message.seq === seq || (row.steps?.some((step) => holds(step, seq)) ?? false);
}
