import { History } from "lucide-react";
import { type Away, type Session, type Trigger, useOp } from "@/api";
import { SessionItem } from "@/features/project/SessionItem";
import { cx } from "@/ui/cx";
import { clock, count, dollars } from "@/ui/format";
import { Page } from "@/ui/Page";
import { Pill } from "@/ui/Pill";
import { Link } from "@/ui/router";
import { Sentence } from "@/ui/Sentence";
import { StatePill } from "@/ui/SessionState";
import { Empty, Loaded } from "@/ui/States";

/** What started, what came of it, what needs the user and what it cost, since they left the window. */
export function AwayPage() {
  const away = useOp("app.away", {}, { staleTime: 0 });
  return (
    <Page title="While you were away" subtitle={away.data && `Since ${clock(away.data.since)}`}>
      <Loaded query={away}>{(data) => <Summary away={data} />}</Loaded>
    </Page>
  );
}

function Summary({ away }: { away: Away }) {
  const { sessions, troubled, macroRuns, jobs, skipped } = away;
  const besides = [
    macroRuns > 0 && count(macroRuns, "macro run"),
    jobs > 0 && count(jobs, "job"),
    skipped > 0 && count(skipped, "skipped event"),
  ].filter(Boolean);
  if (sessions.length + troubled.length + besides.length === 0) {
    return (
      <Empty icon={History} title="Nothing happened">
        When triggers start work while you are away, it is summed up here.
      </Empty>
    );
  }
  const needsYou = ({ state }: Session) => state === "needs-you";
  return (
    <>
      <dl className="card grid grid-cols-5 divide-x">
        <Figure label="Started" value={away.started} />
        <Figure label="Finished" value={away.finished} tone="text-green" />
        <Figure label="Failed" value={away.failed} tone="text-red" />
        <Figure label="Needs you" value={away.needsYou} tone="text-amber" />
        <Figure label="Est. cost" value={dollars(away.costUsd)} />
      </dl>
      {besides.length > 0 && <p className="-mt-1.5 text-muted text-sm">Also {besides.join(", ")}.</p>}
      <Sessions title="Needs you" sessions={sessions.filter(needsYou)} />
      {troubled.length > 0 && (
        <section aria-label="Triggers to look at">
          <h2 className={headingClass}>Triggers to look at</h2>
          <ul className="card divide-y">
            {troubled.map((trigger) => (
              <Troubled key={trigger.id} trigger={trigger} />
            ))}
          </ul>
        </section>
      )}
      <Sessions title="What came of it" sessions={sessions.filter((session) => !needsYou(session))} />
      {away.more && <p className="text-center text-muted text-sm">Older sessions are in their projects.</p>}
    </>
  );
}

const headingClass = "mt-1.5 mb-2 font-semibold text-md";

function Figure({ label, value, tone }: { label: string; value: number | string; tone?: string }) {
  return (
    <div className="min-w-0 px-4 py-3">
      <dt className="truncate text-muted text-sm">{label}</dt>
      <dd className={cx("font-semibold text-xl tabular-nums", value ? tone : "text-muted")}>{value}</dd>
    </div>
  );
}

function Sessions({ title, sessions }: { title: string; sessions: Session[] }) {
  const projects = useOp("app.sidebar", {}).data;
  if (sessions.length === 0) return null;
  return (
    <section aria-label={title}>
      <h2 className={headingClass}>{title}</h2>
      <ul className="card divide-y">
        {sessions.map((session) => (
          <SessionItem
            key={session.id}
            session={session}
            facts={[
              projects?.find(({ project }) => project.id === session.projectId)?.project.name,
              session.triggerName,
              session.costUsd > 0 && dollars(session.costUsd),
            ]}
          >
            <span className="max-w-64 truncate text-muted text-sm">{session.detail}</span>
            <StatePill state={session.state} />
          </SessionItem>
        ))}
      </ul>
    </section>
  );
}

function Troubled({ trigger: { name, projectId, paused, pausedReason, checkError, waiting } }: { trigger: Trigger }) {
  return (
    <li className="relative flex items-center gap-3 py-2.5 pr-3 pl-4">
      <div className="min-w-0 flex-1">
        <Link
          to={projectId ? { page: "project", id: projectId, tab: "triggers" } : { page: "macros" }}
          className="block truncate rounded font-medium after:absolute after:inset-0"
        >
          {name}
        </Link>
        <p className="wrap-anywhere text-muted text-sm">
          <Sentence text={pausedReason || checkError || ""} />
        </p>
      </div>
      {waiting > 0 && <Pill tone="amber">{waiting} waiting</Pill>}
      {paused ? <Pill>Paused</Pill> : checkError && <Pill tone="red">Failing</Pill>}
    </li>
  );
}
