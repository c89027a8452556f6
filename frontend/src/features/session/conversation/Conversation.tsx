import { type ReactNode, type Ref, useEffect, useState, useSyncExternalStore } from "react";
import { call, onBatch, type SessionDetail } from "@/api";
import { concerns } from "@/api/refresh";
import { Button } from "@/ui/Button";
import { Sentence } from "@/ui/Sentence";
import { ErrorState, Loading, Notice } from "@/ui/States";
import { type ListHandle, MessageList } from "./MessageList";
import { Reader } from "./reader";

/** Reads a session's conversation, around `seq` or from its end, and keeps it current while mounted. */
export function useReader(id: string, seq?: number): Reader {
  const [reader] = useState(() => new Reader((window) => call("sessions.messages", { id, ...window })));
  useEffect(() => void reader.open(seq), [reader, seq]);
  useEffect(
    () =>
      onBatch((batch) => {
        if (concerns(batch, ["sessions.messages", { id }])) void reader.refresh();
      }),
    [reader, id],
  );
  return reader;
}

interface ConversationProps {
  ref: Ref<ListHandle>;
  session: SessionDetail;
  reader: Reader;
  children: ReactNode;
}

/** A session's messages, with `children` after the newest. */
export function Conversation(props: ConversationProps) {
  const { reader } = props;
  const { run, error, opened, around } = useSyncExternalStore(reader.subscribe, reader.snapshot);
  if (!run) return error ? <ErrorState error={error} onRetry={() => reader.open()} /> : <Loading />;
  return (
    <>
      {error && (
        <Notice
          tone="red"
          className="mx-6 mt-3"
          action={
            <Button size="sm" onClick={() => reader.refresh()}>
              Try again
            </Button>
          }
        >
          <Sentence text={error.message} />
        </Notice>
      )}
      <MessageList key={opened} {...props} run={run} hit={around} />
    </>
  );
}
