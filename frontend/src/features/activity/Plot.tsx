import type { ActivityDay } from "@/api";
import { count, dayAndMonth, dollars } from "@/ui/format";
import { Legend } from "./Legend";

const outcomes = [
  { key: "finished", colour: "bg-green" },
  { key: "failed", colour: "bg-red" },
  { key: "stopped", colour: "bg-line-strong" },
  { key: "unfinished", colour: "bg-blue" },
] as const;

const startsOf = (day: ActivityDay) => outcomes.reduce((sum, { key }) => sum + day[key], 0);

export const dayName = (date = "") => dayAndMonth(new Date(`${date}T12:00`));

/** Starts by what came of them, and spend, a bar to a day. */
export function Plot({ days }: { days: ActivityDay[] }) {
  const total = (of: (day: ActivityDay) => number) => days.reduce((sum, day) => sum + of(day), 0);
  const entries = outcomes
    .map(({ key, colour }) => ({ colour, n: total((day) => day[key]), key }))
    .filter(({ n }) => n > 0)
    .map(({ colour, n, key }) => ({ colour, label: `${n} ${key}` }));
  const cost = total((day) => day.costUsd);
  return (
    <section aria-label="Starts and spend">
      <Legend title={count(total(startsOf), "start")} entries={entries} />
      <Bars
        days={days}
        height={68}
        format={(n) => count(n, "start")}
        parts={(day) => outcomes.map(({ key, colour }) => [colour, day[key]])}
      />
      {cost > 0 && (
        <div className="mt-4">
          <Legend
            title={`About ${dollars(cost)}`}
            entries={[{ label: "as the agents estimate it", colour: "bg-violet" }]}
          />
          <Bars days={days} height={32} format={dollars} parts={(day) => [["bg-violet", day.costUsd]]} />
        </div>
      )}
      <p className="mt-1 flex justify-between text-muted text-sm">
        <span>{dayName(days[0]?.date)}</span>
        <span>Today</span>
      </p>
    </section>
  );
}

interface BarsProps<Day> {
  days: Day[];
  height: number;
  format: (value: number) => string;
  parts: (day: Day) => [colour: string, value: number][];
}

/** A stacked bar to a day. */
export function Bars<Day extends { date: string }>({ days, height, format, parts }: BarsProps<Day>) {
  const bars = days.map((day) => {
    const sum = parts(day).reduce((sum, [, value]) => sum + value, 0);
    return { day, sum, words: `${dayName(day.date)}: ${format(sum)}` };
  });
  const most = Math.max(...bars.map(({ sum }) => sum));
  const spoken = bars.filter(({ sum }) => sum > 0).map(({ words }) => words);
  return (
    <div
      role="img"
      aria-label={spoken.join("; ") || "Nothing"}
      style={{ height }}
      className="relative mt-5 flex gap-0.5 border-b"
    >
      {most > 0 && (
        <span className="pointer-events-none absolute inset-x-0 bottom-full border-b border-dashed text-muted text-sm">
          {format(most)} a day
        </span>
      )}
      {bars.map(({ day, words }) => (
        <div key={day.date} title={words} className="flex min-w-0 flex-1 flex-col-reverse hover:bg-text/4">
          {parts(day).map(
            ([colour, value]) =>
              value > 0 && (
                <div
                  key={colour}
                  className={`${colour} min-h-0.5 last:rounded-t-xs`}
                  style={{ height: `${(100 * value) / most}%` }}
                />
              ),
          )}
        </div>
      ))}
    </div>
  );
}
