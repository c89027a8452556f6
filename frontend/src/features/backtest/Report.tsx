import { useState } from "react";
import type { Backtest, Daily, Decided } from "@/api";
import { Bars, dayName } from "@/features/activity/Plot";
import { Button } from "@/ui/Button";
import { ExternalLink } from "@/ui/ExternalLink";
import { clock, count, dollars } from "@/ui/format";
import { Pill } from "@/ui/Pill";
import { ScrollBox } from "@/ui/ScrollBox";
import { Notice } from "@/ui/States";
import { Preview } from "./Preview";
import type { Tested } from "./useBacktest";

interface ReportProps {
  report: Backtest;
  tested: Tested;
  /** The draft has changed since, so a trial would not be of what the editor shows. */
  stale: boolean;
  reveal: (element: HTMLElement | null) => void;
}

/** What a trigger would have done: the totals, a bar to a day, and each event with its reason. */
export function Report({ report, tested, stale, reveal }: ReportProps) {
  const { wouldStart, wouldSkip, wouldWait, busiest, costUsd, days, events } = report;
  const [shown, setShown] = useState<Decided>();
  const facts = [
    busiest && `Busiest day ${dayName(busiest.date)}, with ${count(busiest.started, "start")}`,
    costUsd && `about ${dollars(costUsd)}, going by your own sessions`,
  ];
  return (
    <div ref={reveal} className="mb-1 ml-7 flex flex-col gap-2.5">
      <div className="flex flex-wrap items-baseline justify-between gap-x-3">
        <p role="status" className="font-semibold text-md">
          Would have started {wouldStart}, skipped {wouldSkip}
          {wouldWait > 0 && `, and left ${wouldWait} waiting`}
        </p>
        <p className="text-muted text-sm">{facts.filter(Boolean).join(" · ")}</p>
      </div>
      {report.ranOut && report.from && (
        <Notice className="text-sm">
          History goes back only to {clock(report.from)}: {report.ranOut}.
        </Notice>
      )}
      {events.length === 0 ? (
        <p className="text-muted">Nothing in that time matches.</p>
      ) : (
        <>
          <Timeline days={days} />
          <ScrollBox label="Past events" items={[...events].reverse()} few={100} className="max-h-44 rounded-lg border">
            {(event) => (
              <Row key={event.key} event={event} onPreview={stale || tested.draft?.steps ? undefined : setShown} />
            )}
          </ScrollBox>
        </>
      )}
      <p className="text-muted text-sm">
        <span className="font-medium">Assumed:</span> {report.assumed.join(" ")}
      </p>
      {shown && <Preview tested={tested} event={shown} onClose={() => setShown(undefined)} />}
    </div>
  );
}

function Timeline({ days }: { days: Daily[] }) {
  return (
    <div>
      <Bars
        days={days}
        height={36}
        format={(n) => count(n, "event")}
        parts={(day) => [
          ["bg-violet", day.started],
          ["bg-line-strong", day.skipped],
        ]}
      />
      <p className="mt-1 flex justify-between text-muted text-sm">
        <span>{dayName(days[0]?.date)}</span>
        <span>Today</span>
      </p>
    </div>
  );
}

function Row({ event, onPreview }: { event: Decided; onPreview?: (event: Decided) => void }) {
  const { title, url, at, state, reason } = event;
  const waits = state === "waiting" || state === "queued";
  return (
    <div className="-mt-px flex items-center gap-2.5 border-t py-1 pr-1.5 pl-2.5">
      <div className="min-w-0 flex-1">
        <p className="truncate">
          <ExternalLink href={url} className="rounded hover:underline">
            {title}
          </ExternalLink>
        </p>
        <p className="wrap-anywhere text-muted text-sm">{[clock(at), reason].filter(Boolean).join(" · ")}</p>
      </div>
      {state === "started" ? <Pill tone="violet">Starts</Pill> : <Pill>{waits ? "Waits" : "Skipped"}</Pill>}
      {onPreview && (
        <Button size="sm" variant="ghost" aria-label={`Preview ${title}`} onClick={() => onPreview(event)}>
          Preview
        </Button>
      )}
    </div>
  );
}
