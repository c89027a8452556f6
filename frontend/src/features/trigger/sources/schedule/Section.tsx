import { type ComponentProps, type ReactNode, useState } from "react";
import { type Repeat, type ScheduleFilter, useOp } from "@/api";
import { Field, FieldError, Input } from "@/ui/Field";
import { Pill } from "@/ui/Pill";
import { Segmented } from "@/ui/Segmented";
import { Chip, toggled } from "../Chip";
import type { SectionProps } from "../source";
import { localZone, moment, ordinal, week } from "./words";
import { ZonePicker } from "./ZonePicker";

const repeats = [
  { value: "once", label: "Once" },
  { value: "daily", label: "Daily" },
  { value: "weekdays", label: "Weekdays" },
  { value: "weekly", label: "Chosen days" },
  { value: "monthly", label: "Monthly" },
  { value: "cron", label: "Cron" },
] as const satisfies { value: Repeat; label: string }[];

const parts = ["date", "day", "time", "cron", "zone", "days"] as const;
type Part = (typeof parts)[number];

function tomorrow(): string {
  const now = new Date();
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() + 1)).toISOString().slice(0, 10);
}

export function Section({ filter, onChange, errorAt }: SectionProps) {
  // Every part has a value, so that each way to repeat is whole as soon as it is picked.
  const schedule = {
    repeat: "daily",
    zone: "",
    time: "08:00",
    date: tomorrow(),
    days: [1],
    day: 1,
    cron: "0 8 * * 1-5",
    ...filter.schedule,
  } satisfies ScheduleFilter;
  const { repeat } = schedule;
  // The stored moment would stand in for a date that has been cleared.
  const set = (change: Partial<ScheduleFilter>) =>
    onChange({ kind: "schedule", schedule: { ...schedule, at: undefined, ...change } });

  const { data: preview, error: refusal } = useOp("triggers.preview", schedule, { keepPrevious: true, staleTime: 0 });
  // A time can pass between its preview and the save.
  const atSave = parts.map((part) => `filter.schedule.${part}`).find(errorAt);
  const fault = atSave ? { field: atSave, message: errorAt(atSave) } : refusal;
  // Half a zone's name is no fault while its list is open.
  const [searching, setSearching] = useState(false);
  const error = searching ? null : fault;
  const errorId = "schedule-error";
  const about = (part: Part) => {
    const name = `filter.schedule.${part}`;
    const wrong = error?.field === name;
    return { name, "aria-invalid": wrong, "aria-describedby": wrong ? errorId : undefined };
  };
  const field = (label: string, className: string, part: Part, props: ComponentProps<"input">): ReactNode => (
    <Field label={label} className={className}>
      <Input
        {...about(part)}
        value={schedule[part] ? String(schedule[part]) : ""}
        onChange={({ target: { value } }) => set({ [part]: part === "day" ? Math.trunc(Number(value)) : value })}
        {...props}
      />
    </Field>
  );

  return (
    <>
      <div>
        <Segmented label="Repeat" value={repeat} options={repeats} onChange={(repeat) => set({ repeat })} />
      </div>
      {repeat === "weekly" && (
        <fieldset aria-label="Days" aria-describedby={about("days")["aria-describedby"]} className="flex gap-1.5">
          {week.map(([day, name]) => (
            <Chip
              key={day}
              text={name.slice(0, 3)}
              label={name}
              on={schedule.days.includes(day)}
              onClick={() => set({ days: toggled(schedule.days, day) })}
            />
          ))}
        </fieldset>
      )}
      <div className="flex gap-2">
        {repeat === "once" && field("Date", "w-36", "date", { type: "date" })}
        {repeat === "monthly" && field("Day", "w-20", "day", { type: "number", min: 1, max: 31 })}
        {repeat === "cron"
          ? field("Expression", "w-56", "cron", { className: "mono" })
          : field("Time", "w-32", "time", { type: "time" })}
        <Field label="Time zone" className="flex-1">
          <ZonePicker
            {...about("zone")}
            value={schedule.zone}
            placeholder={`${(!schedule.zone && preview?.zone) || localZone()} (this computer’s)`}
            onSearching={setSearching}
            onChange={(zone) => set({ zone })}
          />
        </Field>
      </div>
      {repeat === "cron" && (
        <p className="text-muted text-sm">Minute, hour, day of the month, month, day of the week.</p>
      )}
      {repeat === "monthly" && (
        <p className="text-muted text-sm">
          In a month without {schedule.day > 28 && schedule.day <= 31 ? `a ${ordinal(schedule.day)}` : "that day"}, its
          last day stands in.
        </p>
      )}
      <div className="flex min-h-5 items-center gap-2">
        <FieldError id={errorId} error={error?.message} />
        {!fault && preview && (
          <>
            <span className="text-muted text-sm">Next</span>
            <ul aria-label="Next times" className="flex flex-wrap gap-1.5">
              {preview.next.map((at) => (
                <li key={at} className="flex">
                  <Pill>{moment(at, preview.zone)}</Pill>
                </li>
              ))}
            </ul>
          </>
        )}
      </div>
    </>
  );
}
