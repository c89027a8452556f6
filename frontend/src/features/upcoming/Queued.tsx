import { ArrowDown, ArrowUp, X } from "lucide-react";
import { call, type Session, useAction } from "@/api";
import { SessionItem } from "@/features/project/SessionItem";
import { Button, IconButton } from "@/ui/Button";
import { toast } from "@/ui/toast";

interface QueuedProps {
  session: Session;
  project?: string;
  queue: Session[];
  /** Its neighbours on the page, where a filter may hide others between them. */
  above?: Session;
  below?: Session;
}

export function Queued({ session, project, queue, above, below }: QueuedProps) {
  const { id } = session;
  const start = useAction("queue.start");
  const move = useAction("queue.move");
  const remove = useAction("sessions.stop", {
    onSuccess: () => toast.undo(`Took “${session.title}” out of the queue.`, () => call("sessions.retry", { id })),
  });
  // A disabled button would drop the focus just as its row reaches the end.
  const atEnd = "aria-disabled:pointer-events-none aria-disabled:opacity-30";
  return (
    <SessionItem
      session={session}
      facts={[project, session.detail]}
      before={
        <span className="grid size-5 shrink-0 place-items-center rounded-full bg-sunken font-medium text-muted text-xs">
          {queue.indexOf(session) + 1}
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
          onClick={() => below && move.mutate({ id, before: queue[queue.indexOf(below) + 1]?.id })}
        />
      </span>
      <Button size="sm" busy={start.isPending} onClick={() => start.mutate({ id })}>
        Start now
      </Button>
      <IconButton icon={X} label="Remove from the queue" onClick={() => remove.mutate({ id })} />
    </SessionItem>
  );
}
