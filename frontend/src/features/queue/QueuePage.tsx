import { ArrowDown, ArrowUp, ListOrdered, X } from "lucide-react";
import { call, type Session, type SidebarProject, useAction, useOp } from "@/api";
import { SessionItem } from "@/features/project/SessionItem";
import { Button, IconButton } from "@/ui/Button";
import { Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/States";
import { toast } from "@/ui/toast";

export function QueuePage({ projects }: { projects: SidebarProject[] }) {
  const queue = useOp("queue.list", {});
  const names = new Map(projects.map(({ project }) => [project.id, project.name]));
  return (
    <Page title="Queue" subtitle={queue.data?.length ? "These start by themselves, in this order" : undefined}>
      <Loaded query={queue}>
        {(sessions) =>
          sessions.length === 0 ? (
            <Empty icon={ListOrdered} title="Nothing is queued">
              Sessions wait here while a limit holds them, and start by themselves when it lifts.
            </Empty>
          ) : (
            <ol aria-label="Queue" className="card divide-y">
              {sessions.map((session, place) => (
                <Queued
                  key={session.id}
                  session={session}
                  project={names.get(session.projectId)}
                  queue={sessions}
                  place={place}
                />
              ))}
            </ol>
          )
        }
      </Loaded>
    </Page>
  );
}

interface QueuedProps {
  session: Session;
  project?: string;
  queue: Session[];
  place: number;
}

function Queued({ session, project, queue, place }: QueuedProps) {
  const { id } = session;
  const start = useAction("queue.start");
  const move = useAction("queue.move");
  const remove = useAction("sessions.stop", {
    onSuccess: () => toast.undo(`Took “${session.title}” out of the queue.`, () => call("sessions.retry", { id })),
  });
  const [above, below] = [queue[place - 1], queue[place + 1]];
  // A disabled button would drop the focus just as its row reaches the end.
  const atEnd = "aria-disabled:pointer-events-none aria-disabled:opacity-30";
  return (
    <SessionItem
      session={session}
      facts={[project, session.detail]}
      before={
        <span className="grid size-5 shrink-0 place-items-center rounded-full bg-sunken font-medium text-muted text-xs">
          {place + 1}
        </span>
      }
    >
      <span className="flex">
        <IconButton
          icon={ArrowUp}
          label="Move up"
          aria-disabled={!above}
          className={atEnd}
          onClick={() => above && move.mutate({ id, before: above.id })}
        />
        <IconButton
          icon={ArrowDown}
          label="Move down"
          aria-disabled={!below}
          className={atEnd}
          onClick={() => below && move.mutate({ id, before: queue[place + 2]?.id })}
        />
      </span>
      <Button size="sm" busy={start.isPending} onClick={() => start.mutate({ id })}>
        Start now
      </Button>
      <IconButton icon={X} label="Remove from the queue" onClick={() => remove.mutate({ id })} />
    </SessionItem>
  );
}
