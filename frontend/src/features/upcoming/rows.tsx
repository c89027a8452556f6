import { memo, type ReactNode } from "react";
import { type MacroRun, type PlannedRun, type Trigger, type TriggerEvent, useAction } from "@/api";
import { describeSteps } from "@/features/macro/kinds";
import { useTriggerActions } from "@/features/trigger/actions";
import { openTriggerEditor } from "@/features/trigger/open";
import { sources } from "@/features/trigger/sources";
import { isLocal, localZone, moment } from "@/features/trigger/sources/schedule/words";
import { homeOf, waitingFor } from "@/features/trigger/starts";
import { TriggerMenu } from "@/features/trigger/TriggerMenu";
import { Ago } from "@/ui/Ago";
import { Button } from "@/ui/Button";
import { cx } from "@/ui/cx";
import { ExternalLink } from "@/ui/ExternalLink";
import { count } from "@/ui/format";
import { Pill, tones } from "@/ui/Pill";
import { Link } from "@/ui/router";
import { Sentence } from "@/ui/Sentence";
import { Switch } from "@/ui/Switch";

/** The trigger that a row is about, and its project's name. */
interface Owner {
  trigger: Trigger;
  project?: string;
}

const titleClass = "block w-fit max-w-full truncate rounded font-medium hover:underline";

const dotted = (...facts: (string | false | undefined)[]) => facts.filter(Boolean).join(" · ");

function Row(props: { trigger: Trigger; title: ReactNode; facts: ReactNode; children: ReactNode }) {
  const { icon: Icon } = sources[props.trigger.filter.kind];
  const tone = tones[props.trigger.paused ? "neutral" : "violet"];
  return (
    <li className="flex items-center gap-3 py-2.5 pr-3 pl-3">
      <span className={cx("grid size-7 shrink-0 place-items-center rounded-lg", tone)}>
        <Icon size={15} />
      </span>
      <div className="min-w-0 flex-1">
        {props.title}
        <p className="wrap-anywhere line-clamp-2 text-muted text-sm">{props.facts}</p>
      </div>
      {props.children}
    </li>
  );
}

export function WaitingRow({ event, trigger, project }: Owner & { event: TriggerEvent }) {
  const start = useAction("events.start");
  return (
    <Row
      trigger={trigger}
      title={
        <ExternalLink href={event.url} className={titleClass}>
          {event.title}
        </ExternalLink>
      }
      facts={
        <>
          {dotted(project, trigger.name, event.reason)} · <Ago at={event.at} suffix />
        </>
      }
    >
      <Pill>{trigger.paused && !event.byHand ? "Trigger paused" : waitingFor(event)}</Pill>
      <Button size="sm" busy={start.isPending} onClick={() => start.mutate({ id: event.id })}>
        Start now
      </Button>
    </Row>
  );
}

export function MacroRunRow({ run, trigger, project }: Owner & { run: MacroRun }) {
  const stop = useAction("macros.stop");
  return (
    <Row
      trigger={trigger}
      title={
        <Link to={{ page: "macros", id: run.id }} className={titleClass}>
          {run.title}
        </Link>
      }
      facts={
        <>
          {dotted(project, trigger.name, run.detail)} · <Ago at={run.createdAt} suffix />
        </>
      }
    >
      <Button size="sm" busy={stop.isPending} onClick={() => stop.mutate({ id: run.id })}>
        Stop
      </Button>
    </Row>
  );
}

/** One run of a schedule, on the user's own clock. Under a day's heading it needs no date. */
export function RunRow({ run, dated, trigger, project }: Owner & { run: PlannedRun; dated?: boolean }) {
  const { id, projectId, name, prompt, steps, filter } = trigger;
  const when = moment(run.at, localZone());
  const zone = filter.schedule?.zone;
  const elsewhere = zone && !isLocal(zone);
  return (
    <li className="flex h-[37px] items-center gap-3 px-4">
      <time dateTime={run.at} className="shrink-0 font-medium tabular-nums">
        {dated ? when : when.split(" ").at(-1)}
      </time>
      <button
        type="button"
        title="Edit"
        onClick={() => openTriggerEditor({ projectId, triggerId: id })}
        className="min-w-0 truncate rounded hover:underline"
      >
        {name}
      </button>
      <span className="min-w-16 flex-1 truncate text-muted text-sm">
        {dotted(project, elsewhere && `set in ${zone}`, steps ? describeSteps(steps) : prompt.slice(0, 200))}
      </span>
      {run.more ? <Pill>and {count(run.more, "more run")}</Pill> : null}
    </li>
  );
}

export const TriggerRow = memo(function TriggerRow({ trigger, project }: Owner) {
  const { name, paused, filter, mode, job, steps, busy, waiting, checkedAt, nextAt } = trigger;
  const { toggle, all } = useTriggerActions(trigger);
  const trouble = paused ? trigger.pausedReason : trigger.checkError;
  const tags = sources[filter.kind].tags(filter).filter((tag) => tag !== name);
  return (
    <Row
      trigger={trigger}
      title={
        <Link to={homeOf(trigger)} className={titleClass}>
          {name}
        </Link>
      }
      facts={
        <>
          {dotted(
            project,
            steps && "macro",
            job && "makes jobs",
            ...tags,
            !paused && mode,
            nextAt && `next ${moment(nextAt, localZone())}`,
          )}
          {trouble ? (
            <span className={paused ? "text-amber" : "text-red"}>
              {" · "}
              <Sentence text={trouble} />
            </span>
          ) : (
            checkedAt &&
            !paused &&
            !filter.schedule &&
            filter.kind !== "hand" && (
              <>
                {" · checked "}
                <Ago at={checkedAt} suffix />
              </>
            )
          )}
        </>
      }
    >
      {paused && <Pill>Paused</Pill>}
      {waiting > 0 && <Pill tone="amber">{waiting} waiting</Pill>}
      {busy > 0 && (
        <Pill tone="blue">
          {busy} {job ? "open" : "busy"}
        </Pill>
      )}
      <Switch label={`${name} is on`} checked={!paused} onChange={toggle.run} />
      <TriggerMenu trigger={trigger} actions={all} />
    </Row>
  );
});
