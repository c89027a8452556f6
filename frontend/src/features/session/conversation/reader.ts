import type { ReadMessages, Transcript } from "@/api";
import { newest, type Run, withChanges, withNewer, withOlder } from "./run";

const pageSize = 50;

type Read = (window: Omit<ReadMessages, "id">) => Promise<Transcript>;

/** What a reader has so far. A failed read leaves the run as it was. */
export interface Reading {
  run?: Run;
  error?: Error;
  /** Rises each time the run is replaced by one from another part of the conversation. */
  opened: number;
  /** The message that it was last opened around. */
  around?: number;
}

/** Pages through one conversation. Its reads happen one at a time, so that none overtakes another. */
export class Reader {
  #reading: Reading = { opened: 0 };
  #queue = Promise.resolve();
  readonly #waiting = new Set<string>();
  readonly #listeners = new Set<() => void>();
  readonly #read: Read;

  constructor(read: Read) {
    this.#read = (window) => read({ limit: pageSize, ...window });
  }

  subscribe = (listener: () => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  snapshot = () => this.#reading;

  /** Starts afresh around the message `seq`, or at the end. */
  open(seq?: number) {
    return this.#enqueue(`open ${seq}`, async () => {
      let run = newest(await this.#read(seq ? { before: seq + 1 } : {}));
      if (seq) run = withNewer(run, await this.#read({ after: seq }));
      this.#set({ run, opened: this.#reading.opened + 1, around: seq });
    });
  }

  older() {
    return this.#extend("older", async (run) =>
      run.older ? withOlder(run, await this.#read({ before: run.messages[0]?.seq })) : run,
    );
  }

  newer() {
    return this.#extend("newer", async (run) =>
      run.newer ? withNewer(run, await this.#read({ after: run.messages.at(-1)?.seq })) : run,
    );
  }

  /** Catches up with what was written since the last read. */
  refresh(): Promise<void> {
    return this.#extend("refresh", async (run) => {
      const page = await this.#read({ changedSince: run.rev });
      if (page.more) void this.refresh();
      return withChanges(run, page);
    });
  }

  /** Lets go of part of the run. `cut` is skipped if the run has been replaced meanwhile. */
  trim(cut: (run: Run) => Run) {
    const { opened } = this.#reading;
    return this.#extend("trim", async (run) => (opened === this.#reading.opened ? cut(run) : run));
  }

  #extend(name: string, next: (run: Run) => Promise<Run>) {
    return this.#enqueue(name, async () => {
      const { run } = this.#reading;
      if (run) this.#set({ ...this.#reading, run: await next(run), error: undefined });
    });
  }

  #enqueue(name: string, step: () => Promise<void>) {
    if (this.#waiting.has(name)) return this.#queue;
    this.#waiting.add(name);
    this.#queue = this.#queue.then(() => {
      this.#waiting.delete(name);
      return step().catch((error: Error) => this.#set({ ...this.#reading, error }));
    });
    return this.#queue;
  }

  #set(reading: Reading) {
    this.#reading = reading;
    for (const listener of this.#listeners) listener();
  }
}
