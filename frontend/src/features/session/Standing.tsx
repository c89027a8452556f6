import {
  Archive,
  ArchiveRestore,
  CircleCheck,
  CircleStop,
  GitMerge,
  GitPullRequestClosed,
  Hourglass,
  LoaderCircle,
  Play,
  RotateCw,
} from "lucide-react";
import { use } from "react";
import { type SessionDetail, useAction, useOp } from "@/api";
import { putAway } from "@/features/project/putAway";
import { RunContext } from "@/features/run/context";
import { WaysOn } from "@/features/run/controls";
import { Button } from "@/ui/Button";
import { Sentence } from "@/ui/Sentence";
import { stateLine } from "@/ui/SessionState";
import { Notice } from "@/ui/States";

/** Where a session stands, after its last message, with the way forward if it is held up. */
export function Standing({ session }: { session: SessionDetail }) {
  return (
    <>
      <State session={session} />
      <Passed session={session} />
    </>
  );
}

/** Offers to stop work on a failure that is gone. */
function Passed({ session: { id, state, passed } }: { session: SessionDetail }) {
  const stop = useAction("sessions.stop");
  if (!passed || (state !== "working" && state !== "needs-you")) return null;
  return (
    <Notice
      tone="green"
      icon={CircleCheck}
      action={
        <Button icon={CircleStop} busy={stop.isPending} onClick={() => stop.mutate({ id })}>
          Stop the session
        </Button>
      }
    >
      This may no longer be needed: {passed}.
    </Notice>
  );
}

function State({ session }: { session: SessionDetail }) {
  const { id, state } = session;
  const run = use(RunContext);
  const retry = useAction("sessions.retry");
  const restore = useAction("sessions.restore");
  if (session.archivedAt) {
    return (
      <Notice
        tone="neutral"
        icon={ArchiveRestore}
        action={
          <Button busy={restore.isPending} onClick={() => restore.mutate({ id })}>
            Restore
          </Button>
        }
      >
        This session is archived. Restore it to bring back its work and carry on.
      </Notice>
    );
  }
  const pullEnded = session.pullState && <PullEnded session={session} />;
  const retryButton = (
    <Button icon={RotateCw} className="text-text" busy={retry.isPending} onClick={() => retry.mutate({ id })}>
      Retry
    </Button>
  );
  switch (state) {
    case "queued":
      return <Queued session={session} />;
    case "starting":
    case "working":
      return (
        <p className="flex h-5 items-center gap-2 text-muted">
          <LoaderCircle size={14} className="shrink-0 text-blue motion-safe:animate-spin" />
          <span className="truncate">{stateLine(session)}</span>
        </p>
      );
    case "failed":
      // The engine has put the whole cause in the conversation.
      return (
        <>
          {run ? (
            <WaysOn run={run} />
          ) : (
            <div className="flex items-center gap-3 text-muted">
              {retryButton}Or send a message to carry on another way.
            </div>
          )}
          {pullEnded}
        </>
      );
    case "stopped":
      return (
        <>
          <Notice tone="neutral" icon={CircleStop} action={!run && retryButton}>
            <Sentence text={stateLine(session)} />
          </Notice>
          {run && <WaysOn run={run} />}
          {pullEnded}
        </>
      );
    case "finished":
      return pullEnded;
    default:
      return null;
  }
}

function PullEnded({ session: { id, pullNumber, pullState } }: { session: SessionDetail }) {
  const merged = pullState === "merged";
  return (
    <Notice
      tone={merged ? "green" : "neutral"}
      icon={merged ? GitMerge : GitPullRequestClosed}
      action={
        <Button icon={Archive} onClick={() => putAway("sessions.archive", id)}>
          Archive
        </Button>
      }
    >
      Pull request #{pullNumber} was {pullState}.
      <p className="text-muted text-sm">Archiving saves the work and frees the worktree.</p>
    </Notice>
  );
}

function Queued({ session }: { session: SessionDetail }) {
  const start = useAction("queue.start");
  const held = useOp("app.status", {}).data?.holds.some(({ summary }) => summary === session.detail);
  return (
    <Notice
      tone="neutral"
      icon={Hourglass}
      action={
        <Button icon={Play} busy={start.isPending} onClick={() => start.mutate({ id: session.id })}>
          Start now
        </Button>
      }
    >
      {stateLine(session)}
      <p className="text-muted text-sm">
        {held ? "The banner above says what it waits for." : "It starts by itself as soon as it can."}
      </p>
    </Notice>
  );
}
