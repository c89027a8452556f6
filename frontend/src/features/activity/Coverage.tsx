import type { CoverageState, Span } from "@/api";
import { cx } from "@/ui/cx";
import { age, clock, count } from "@/ui/format";
import { Legend } from "./Legend";

const states: Record<CoverageState, { label: string; colour: string }> = {
  listening: { label: "Listening", colour: "bg-green" },
  off: { label: "Not running", colour: "bg-line-strong" },
  asleep: { label: "Asleep", colour: "bg-blue" },
  offline: { label: "Offline", colour: "bg-amber" },
  "rate-limited": { label: "Rate limited", colour: "bg-amber/55" },
  failing: { label: "Checks failed", colour: "bg-red" },
  paused: { label: "Paused", colour: "bg-muted" },
};

const shownGaps = 8;

const lengthOf = ({ from, to }: Span) => Date.parse(to) - Date.parse(from);

/** When a trigger could hear of events, and what it caught up on after each gap. */
export function Coverage({ spans }: { spans: Span[] }) {
  const gaps = spans.filter(({ state }) => state !== "listening").reverse();
  const sum = (some: Span[]) => some.reduce((sum, span) => sum + lengthOf(span), 0);
  const title = `Listening ${Math.floor(100 - (100 * sum(gaps)) / (sum(spans) || 1))}% of the time`;
  return (
    <section aria-label="Coverage">
      <Legend title={title} entries={[...new Set(spans.map(({ state }) => states[state]))]} />
      <div role="img" aria-label={title} className="flex h-3 overflow-hidden rounded-full bg-sunken">
        {spans.map((span) => (
          <div
            key={span.from}
            title={`${states[span.state].label} from ${clock(span.from)}`}
            className={states[span.state].colour}
            style={{ flexGrow: lengthOf(span) }}
          />
        ))}
      </div>
      <p className="mt-1 flex justify-between text-muted text-sm">
        <span>{spans[0] && clock(spans[0].from)}</span>
        <span>Now</span>
      </p>
      {gaps.length > 0 && (
        <ul aria-label="Gaps" className="card mt-2.5 divide-y">
          {gaps.slice(0, shownGaps).map(({ state, from, to, caughtUp }) => (
            <li key={from} className="flex items-center gap-2 px-3 py-1.5">
              <span className={cx("size-2 rounded-xs", states[state].colour)} />
              {states[state].label} for {age(from, Date.parse(to)).replace(/^0s$/, "a moment")}
              <span className="flex-1 text-muted text-sm">from {clock(from)}</span>
              {caughtUp > 0 && <span className="text-sm">Caught up on {count(caughtUp, "event")}</span>}
            </li>
          ))}
        </ul>
      )}
      {gaps.length > shownGaps && (
        <p className="mt-1.5 text-muted text-sm">And {count(gaps.length - shownGaps, "earlier gap")}.</p>
      )}
    </section>
  );
}
