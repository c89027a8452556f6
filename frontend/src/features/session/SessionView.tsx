import { useQuery } from "@tanstack/react-query";
import { useRef } from "react";
import { opQuery, type SessionDetail } from "@/api";
import { ChangesPanel } from "@/features/changes/ChangesPanel";
import { RunContext } from "@/features/run/context";
import { useStepAgain } from "@/features/run/StepLink";
import { Timeline } from "@/features/run/Timeline";
import { cx } from "@/ui/cx";
import { Loaded } from "@/ui/States";
import { Composer } from "./composer/Composer";
import { Conversation, useReader } from "./conversation/Conversation";
import { column, type ListHandle } from "./conversation/MessageList";
import type { Reader } from "./conversation/reader";
import { Header } from "./Header";
import { RequestCard } from "./requests/RequestCard";
import { Standing } from "./Standing";
import { Todos } from "./Todos";
import { Unapproved } from "./Unapproved";
import { usePanel } from "./usePanel";

interface SessionViewProps {
  id: string;
  /** A message to open at, in place of the newest. */
  seq?: number;
}

/** A session's page. Nothing of a conversation stays in memory once another is opened. */
export function SessionView({ id, seq }: SessionViewProps) {
  return <Opened key={id} id={id} seq={seq} />;
}

function Opened({ id, seq }: SessionViewProps) {
  const session = useQuery({ ...opQuery("sessions.get", { id }), gcTime: 0 });
  const reader = useReader(id, seq);
  useStepAgain(() => void reader.open(seq));
  return (
    <div className="flex h-full min-h-0 min-w-0 flex-1 flex-col">
      <Loaded query={session}>{(loaded) => <Page session={loaded} reader={reader} />}</Loaded>
    </div>
  );
}

function Page({ session, reader }: { session: SessionDetail; reader: Reader }) {
  const list = useRef<ListHandle>(null);
  const run = useQuery({
    ...opQuery("runs.get", { id: session.id }),
    enabled: Boolean(session.progress),
    gcTime: 0,
  }).data;
  const { open, covers, toggle } = usePanel(session.requests.find(({ ask }) => ask.kind === "push")?.id);
  return (
    <RunContext value={run}>
      <Header session={session} changesOpen={open} onToggleChanges={toggle} />
      <Timeline session={session} run={run} />
      <div className="relative flex min-h-0 flex-1">
        <div inert={covers} className="flex min-w-0 flex-1 flex-col">
          <Conversation ref={list} session={session} reader={reader}>
            <RequestCard session={session} onShowChanges={open ? undefined : toggle} />
            <Standing session={session} />
          </Conversation>
          <div className={cx(column, "flex flex-col gap-2 pb-4")}>
            <Unapproved session={session} />
            <Todos todos={session.todos} />
            {!session.archivedAt && <Composer session={session} onSent={() => list.current?.toEnd()} />}
          </div>
        </div>
        {open && (
          <ChangesPanel
            session={session}
            className={covers ? "absolute inset-0" : "w-[38.2%] max-w-3xl shrink-0 border-l"}
          />
        )}
      </div>
    </RunContext>
  );
}
