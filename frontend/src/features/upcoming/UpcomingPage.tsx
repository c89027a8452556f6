import { CalendarClock, FolderGit2, ListOrdered, type LucideIcon, Plus, Zap } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type MacroRun, type SidebarProject, type Upcoming, useOp } from "@/api";
import { type CommandId, commands } from "@/features/shell/commands";
import { Button } from "@/ui/Button";
import { Gradually } from "@/ui/Gradually";
import { Page } from "@/ui/Page";
import { Segmented } from "@/ui/Segmented";
import { SelectChip } from "@/ui/SelectChip";
import { Empty, Loaded } from "@/ui/States";
import { byDay } from "./days";
import { Queued } from "./Queued";
import { MacroRunRow, RunRow, TriggerRow, WaitingRow } from "./rows";

interface Filter {
  label: string;
  icon: LucideIcon;
  /** What the page says when the filter finds nothing, and what it offers. */
  none: string;
  why: string;
  offer?: CommandId;
}

const filters = {
  all: {
    label: "All",
    icon: CalendarClock,
    none: "Nothing is coming up",
    why: "What is queued, what is scheduled for the next 7 days and what your triggers watch for shows here.",
    offer: "new-trigger",
  },
  queued: {
    label: "Queued",
    icon: ListOrdered,
    none: "Nothing is queued",
    why: "Sessions wait here while a limit holds them, and start by themselves when it lifts.",
  },
  scheduled: {
    label: "Scheduled",
    icon: CalendarClock,
    none: "Nothing is scheduled",
    why: "A schedule starts a session once, or at set times.",
    offer: "new-schedule",
  },
  triggers: {
    label: "Triggers",
    icon: Zap,
    none: "No triggers yet",
    why: "A trigger starts a session when CI fails or an issue is for you.",
    offer: "new-trigger",
  },
} satisfies Record<string, Filter>;

type FilterId = keyof typeof filters;

const filterOptions = (Object.keys(filters) as FilterId[]).map((value) => ({ value, label: filters[value].label }));

interface UpcomingProps {
  projects: SidebarProject[];
  run: (id: CommandId) => void;
}

/** Everything that may start, across projects. */
export function UpcomingPage({ projects, run }: UpcomingProps) {
  const [filter, setFilter] = useState<FilterId>("all");
  const [chosen, setChosen] = useState("");
  const names = new Map(projects.map(({ project }) => [project.id, project.name]));
  const projectId = names.has(chosen) ? chosen : "";
  const options = [["", "All projects"] as const, ...names].map(([value, label]) => ({ value, label }));
  const { icon, none, why, offer }: Filter = filters[filter];
  const macroRuns = useOp("macros.runs", { live: true }).data?.items ?? [];
  const empty = (
    <Empty
      icon={icon}
      title={none}
      action={
        offer && (
          <Button icon={Plus} onClick={() => run(offer)}>
            {commands[offer].label}
          </Button>
        )
      }
    >
      {why}
    </Empty>
  );
  return (
    <Page
      title="Upcoming"
      action={
        <>
          {names.size > 1 && (
            <SelectChip label="Project" icon={FolderGit2} value={projectId} options={options} onChange={setChosen} />
          )}
          <Segmented label="Show" value={filter} options={filterOptions} onChange={setFilter} />
        </>
      }
    >
      <Loaded query={useOp("app.upcoming", {})}>
        {(upcoming) => {
          const groups = groupsOf(upcoming, macroRuns, projectId, names).filter(
            (group) => group.rows.length > 0 && (filter === "all" || filter === group.filter),
          );
          return groups.length > 0 ? groups.map((group) => <List key={group.title} {...group} />) : empty;
        }}
      </Loaded>
    </Page>
  );
}

interface Group {
  filter: FilterId;
  title: string;
  hint?: string;
  rows: ReactNode[];
}

function groupsOf(upcoming: Upcoming, macroRuns: MacroRun[], projectId: string, names: Map<string, string>): Group[] {
  const inProject = (item: { projectId: string }) => !projectId || item.projectId === projectId;
  const queued = upcoming.queued.filter(inProject);
  const triggers = upcoming.triggers.filter(inProject);
  const owners = new Map(triggers.map((trigger) => [trigger.id, { trigger, project: names.get(trigger.projectId) }]));
  function owned<T extends { triggerId: string }>(items: T[]) {
    return items.flatMap((item) => {
      const owner = owners.get(item.triggerId);
      return owner ? [{ ...item, owner }] : [];
    });
  }
  const soon = new Set(upcoming.scheduled.map(({ triggerId }) => triggerId));
  const later = triggers
    .flatMap(({ id, nextAt }) => (nextAt && !soon.has(id) ? [{ triggerId: id, at: nextAt }] : []))
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));

  return [
    {
      filter: "queued",
      title: "Queued",
      hint: "These start by themselves, in this order",
      rows: queued.map((session, i) => (
        <Queued
          key={session.id}
          session={session}
          project={names.get(session.projectId)}
          queue={upcoming.queued}
          above={queued[i - 1]}
          below={queued[i + 1]}
        />
      )),
    },
    {
      filter: "queued",
      title: "Queued macro runs",
      rows: owned(macroRuns.filter(({ state }) => state === "queued").toReversed()).map((run) => (
        <MacroRunRow key={run.id} run={run} {...run.owner} />
      )),
    },
    {
      filter: "queued",
      title: "Waiting",
      hint: "Events that have started nothing yet",
      rows: owned(upcoming.waiting).map((event) => <WaitingRow key={event.id} event={event} {...event.owner} />),
    },
    {
      filter: "scheduled",
      title: "Scheduled",
      hint: "The next 7 days",
      rows: byDay(owned(upcoming.scheduled), new Date()).map(({ title, date, runs }) => (
        <li key={date} className="flex">
          <h3 className="w-42 shrink-0 pl-4 font-medium leading-[37px]">
            {title} <span className="ml-1 font-normal text-muted text-sm">{date}</span>
          </h3>
          <ol aria-label={title} className="min-w-0 flex-1 divide-y">
            {runs.map((run) => (
              <RunRow key={run.triggerId + run.at} run={run} {...run.owner} />
            ))}
          </ol>
        </li>
      )),
    },
    {
      filter: "scheduled",
      title: "Later",
      hint: "After the next 7 days",
      rows: owned(later).map((run) => <RunRow key={run.triggerId} run={run} dated {...run.owner} />),
    },
    {
      filter: "triggers",
      title: "Triggers",
      rows: [...owners].map(([id, owner]) => <TriggerRow key={id} {...owner} />),
    },
  ];
}

function List({ title, hint, rows }: Group) {
  return (
    <section className="mb-1">
      <div className="mb-1.5 flex items-baseline gap-2">
        <h2 className="font-semibold text-md">{title}</h2>
        {hint && <p className="text-muted text-sm">{hint}</p>}
      </div>
      <ol aria-label={title} className="card divide-y">
        <Gradually>{rows}</Gradually>
      </ol>
    </section>
  );
}
