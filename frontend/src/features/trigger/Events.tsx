import { useState } from "react";
import { type EventState, type Trigger, type TriggerEvent, useAction, useOp } from "@/api";
import { Ago } from "@/ui/Ago";
import { Button, buttonClass } from "@/ui/Button";
import { cx } from "@/ui/cx";
import { ExternalLink } from "@/ui/ExternalLink";
import { Pill } from "@/ui/Pill";
import { Link } from "@/ui/router";
import { Sentence } from "@/ui/Sentence";
import { StatePill } from "@/ui/SessionState";
import { Loaded } from "@/ui/States";
import { waitingFor } from "./starts";

const few = 3;
const page = 100;

/** A trigger's last events, and the way to the rest. */
export function Events({ trigger }: { trigger: Trigger }) {
  const [limit, setLimit] = useState(few);
  const events = useOp("events.list", { trigger: trigger.id, limit }, { keepPrevious: true });
  const linkClass = "rounded text-muted text-sm hover:text-text";
  return (
    <Loaded query={events}>
      {({ items, more }) => (
        <>
          <ul aria-label="Events">
            {items.map((event) => (
              <EventRow key={event.id} event={event} />
            ))}
          </ul>
          {trigger.events > few && (
            <div className="flex gap-4 border-t py-1.5 pl-14.5">
              <button type="button" className={linkClass} onClick={() => setLimit(more ? limit + page : few)}>
                {!more ? "Show fewer" : limit === few ? `Show all ${trigger.events}` : "Show more"}
              </button>
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}

const states: Record<EventState, { label: string; start?: string }> = {
  seen: { label: "Seen", start: "Start anyway" },
  waiting: { label: "Waiting for a slot", start: "Start now" },
  queued: { label: "Queued", start: "Start now" },
  started: { label: "Session deleted" },
  skipped: { label: "Skipped", start: "Start anyway" },
  replaced: { label: "Replaced", start: "Start anyway" },
};

function EventPill({ event }: { event: TriggerEvent }) {
  const { state, startKind, outcome } = event;
  if (state === "waiting") return <Pill>{waitingFor(event)}</Pill>;
  if (state === "started" && startKind === "macro") {
    return outcome ? <StatePill state={outcome} /> : <Pill tone="blue">Started</Pill>;
  }
  if (state === "started" && startKind === "job") {
    if (outcome === "finished") return <Pill tone="green">Job done</Pill>;
    if (outcome === "failed") return <Pill tone="red">Job failed</Pill>;
    return outcome ? <Pill>Job not done</Pill> : <Pill tone="blue">Job made</Pill>;
  }
  return <Pill>{event.attached ? "Attached" : states[state].label}</Pill>;
}

function EventRow({ event }: { event: TriggerEvent }) {
  const start = useAction("events.start");
  const state = states[event.state];
  const session = event.sessionState !== "queued" && event.state !== "skipped" && event.sessionState;
  // The title of an issue or a due time already has what its label would repeat.
  const facts = [event.kind === "ci" && event.label, event.reason].filter(Boolean).join(" · ");
  return (
    <li className="flex min-h-[37px] items-center gap-3 border-t py-1.5 pr-3.5 pl-14.5">
      {/* A reason is shown whole, under the title if need be. */}
      <div className={cx("flex min-w-0 flex-1 items-baseline gap-x-2", event.reason && "flex-wrap")}>
        <span className="flex min-w-12">
          <ExternalLink href={event.url} className="truncate rounded hover:underline">
            {event.title}
          </ExternalLink>
        </span>
        <span className="wrap-anywhere max-w-full shrink-0 text-muted text-sm">
          {facts && <Sentence text={`${facts} · `} />}
          <Ago at={event.at} />
        </span>
      </div>
      {event.attached && event.sessionState && (
        <Link to={{ page: "session", id: event.sessionId }} className={buttonClass("ghost", "sm")}>
          Open
        </Link>
      )}
      {session ? <StatePill state={session} /> : <EventPill event={event} />}
      <div className="flex w-23 shrink-0 justify-end">
        {session ? (
          <Link to={{ page: "session", id: event.sessionId }} className={buttonClass("ghost", "sm")}>
            Open
          </Link>
        ) : event.startKind === "macro" ? (
          <Link to={{ page: "macros", id: event.startId }} className={buttonClass("ghost", "sm")}>
            Open
          </Link>
        ) : (
          state.start && (
            <Button size="sm" busy={start.isPending} onClick={() => start.mutate({ id: event.id })}>
              {state.start}
            </Button>
          )
        )}
      </div>
    </li>
  );
}
