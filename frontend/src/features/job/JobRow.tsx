import { type Job, type JobState, useAction } from "@/api";
import { Ago } from "@/ui/Ago";
import { Button, buttonClass } from "@/ui/Button";
import { ExternalLink } from "@/ui/ExternalLink";
import { Fold } from "@/ui/Fold";
import { Pill, type Tone } from "@/ui/Pill";
import { Link } from "@/ui/router";

const states: Record<JobState, { label: string; tone?: Tone }> = {
  waiting: { label: "Waiting", tone: "amber" },
  taken: { label: "Taken", tone: "blue" },
  done: { label: "Done", tone: "green" },
  failed: { label: "Failed", tone: "red" },
  expired: { label: "Expired" },
  cancelled: { label: "Cancelled" },
  skipped: { label: "Skipped" },
};

export function JobRow({ job }: { job: Job }) {
  const run = useAction("jobs.run");
  const cancel = useAction("jobs.cancel");
  const { id, state, sessionId } = job;
  return (
    <li className="px-3.5 py-2">
      <div className="flex items-center gap-3">
        <div className="min-w-0 flex-1">
          <p className="truncate">
            <ExternalLink href={job.url} className="rounded hover:underline">
              {job.title}
            </ExternalLink>
          </p>
          <p className="wrap-anywhere text-muted text-sm">
            {job.triggerName}
            {job.sessionLabel && ` · for ${job.sessionLabel}`} · <Ago at={job.createdAt} />
            {job.reason && ` · ${job.reason}`}
          </p>
        </div>
        <Pill tone={states[state].tone}>{states[state].label}</Pill>
        <div className="flex w-36 shrink-0 justify-end gap-1.5">
          {sessionId && (
            <Link to={{ page: "session", id: sessionId }} className={buttonClass("ghost", "sm")}>
              Open
            </Link>
          )}
          {(state === "waiting" || state === "expired") && (
            <Button size="sm" busy={run.isPending} onClick={() => run.mutate({ id })}>
              Run here
            </Button>
          )}
          {(state === "waiting" || state === "taken") && (
            <Button size="sm" variant="ghost" busy={cancel.isPending} onClick={() => cancel.mutate({ id })}>
              Cancel
            </Button>
          )}
        </div>
      </div>
      {job.result && (
        <Fold
          className="mt-1 text-sm"
          summary={
            <>
              Result<span className="group-open/fold:hidden">: {job.result.slice(0, 200)}</span>
            </>
          }
        >
          <p className="wrap-anywhere mt-1 select-text whitespace-pre-wrap rounded-lg bg-sunken px-3 py-2">
            {job.result}
          </p>
        </Fold>
      )}
    </li>
  );
}
