import type { Message, Transcript } from "@/api";

/** An unbroken stretch of a conversation: the only part of it that is in memory. */
export interface Run {
  messages: Message[];
  /** Whether the conversation goes on before and after the stretch. */
  older: boolean;
  newer: boolean;
  /** Every write up to this one is in `messages`. */
  rev: number;
}

/** The run made of a conversation's newest page. */
export function newest(page: Transcript): Run {
  return { messages: page.messages, older: page.more, newer: false, rev: page.rev };
}

/** Adds the page that comes before the run. */
export function withOlder(run: Run, page: Transcript): Run {
  return { ...run, messages: [...page.messages, ...run.messages], older: page.more };
}

/** Adds the page that comes after the run. */
export function withNewer(run: Run, page: Transcript): Run {
  return { ...run, messages: [...run.messages, ...page.messages], newer: page.more };
}

/** Applies the writes that fall inside the run. Messages that did not change keep their identity. */
export function withChanges(run: Run, page: Transcript): Run {
  const from = run.older ? (run.messages[0]?.seq ?? 0) : 0;
  const to = run.newer ? (run.messages.at(-1)?.seq ?? 0) : Number.POSITIVE_INFINITY;
  const inside = page.messages.filter(({ seq }) => seq >= from && seq <= to);
  if (inside.length === 0) return { ...run, rev: page.rev };
  const bySeq = new Map([...run.messages, ...inside].map((message) => [message.seq, message]));
  return { ...run, messages: [...bySeq.values()].sort((a, b) => a.seq - b.seq), rev: page.rev };
}

/** Forgets the messages before `seq`. */
export function from(run: Run, seq: number): Run {
  return { ...run, messages: run.messages.filter((message) => message.seq >= seq), older: true };
}

/** Forgets `seq` and the messages after it. */
export function until(run: Run, seq: number): Run {
  return { ...run, messages: run.messages.filter((message) => message.seq < seq), newer: true };
}
