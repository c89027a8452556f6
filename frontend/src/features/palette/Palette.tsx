import {
  ArrowDownUp,
  Bell,
  CalendarClock,
  CalendarPlus,
  CircleArrowRight,
  Flame,
  FolderGit2,
  FolderPlus,
  History,
  Inbox,
  Keyboard,
  ListChecks,
  type LucideIcon,
  Play,
  Plug,
  Plus,
  Search,
  Settings,
  SquarePen,
  Workflow,
  Zap,
} from "lucide-react";
import { useState } from "react";
import { type Hit, type Project, type SidebarProject, useOp } from "@/api";
import { type CommandId, commandIds, commands, keysOf } from "@/features/shell/commands";
import { openTriggerEditor } from "@/features/trigger/open";
import { DialogFrame } from "@/ui/Dialog";
import { FieldError } from "@/ui/Field";
import { navigate, type Route } from "@/ui/router";
import { HitRow } from "./HitRow";
import { type Entry, matching, Picker, wordsOf } from "./Picker";
import { PickMacro } from "./PickMacro";
import { PickTrigger } from "./PickTrigger";

const icons: Record<CommandId, LucideIcon> = {
  palette: Search,
  "new-session": SquarePen,
  "new-trigger": Plus,
  "new-schedule": CalendarPlus,
  triggers: Zap,
  "project-triggers": Zap,
  "pick-trigger": Zap,
  pipelines: Workflow,
  macros: ListChecks,
  "run-macro": Play,
  repositories: Flame,
  away: History,
  servers: Plug,
  "needs-you": Inbox,
  next: CircleArrowRight,
  upcoming: CalendarClock,
  "add-project": FolderPlus,
  settings: Settings,
  notifications: Bell,
  backup: ArrowDownUp,
  shortcuts: Keyboard,
};

/** What each command that asks for a project does with it. */
const withProject = {
  triggers: (id: string) => navigate({ page: "project", id, tab: "triggers" }),
  "new-trigger": (projectId: string) => openTriggerEditor({ projectId }),
  "new-schedule": (projectId: string) => openTriggerEditor({ projectId, start: { kind: "schedule" } }),
};

/** The commands that open the palette, each at a step of its own. */
export type PaletteStep = "palette" | "pick-trigger" | "run-macro" | keyof typeof withProject;

const recentSessions = 3;
const mostProjects = 6;

interface PaletteProps {
  step: PaletteStep;
  projects: SidebarProject[];
  /** The project of the page behind. */
  currentId?: string;
  run: (id: CommandId) => void;
  onClose: () => void;
}

export function Palette(props: PaletteProps) {
  const { step, projects, run, onClose } = props;
  const from = { label: commands[step].label, back: () => run("palette") };
  return (
    <DialogFrame onClose={onClose} label={commands.palette.label} width={620}>
      {step === "palette" ? (
        <Everything {...props} />
      ) : step === "run-macro" ? (
        <PickMacro from={from} onDone={onClose} />
      ) : step === "pick-trigger" ? (
        <PickTrigger from={from} projects={projects} onDone={onClose} />
      ) : (
        <PickProject key={step} {...props} from={from} act={withProject[step]} />
      )}
    </DialogFrame>
  );
}

function commandEntry(id: CommandId, run: PaletteProps["run"]): Entry {
  return { id, label: commands[id].label, icon: icons[id], keys: keysOf(id), run: () => run(id) };
}

function projectEntry({ id, name, repo }: Project, run: () => void): Entry {
  return { id, label: name, note: repo, icon: FolderGit2, run };
}

/** Finds a command or a project by name, and a session by its title or by what was said in it. */
function Everything({ projects, currentId, run, onClose }: PaletteProps) {
  const [typed, setTyped] = useState("");
  const query = typed.trim();
  const search = useOp(
    "sessions.search",
    { query, limit: 20 },
    { enabled: query !== "", keepPrevious: true, staleTime: 0 },
  );
  const go = (to: Route) => () => {
    onClose();
    navigate(to);
  };

  const offered = commandIds.filter((id) => id !== "palette" && (id !== "project-triggers" || currentId));
  const hits: Hit[] = query
    ? (search.data?.items ?? [])
    : projects
        .flatMap(({ sessions }) => sessions)
        .sort((a, b) => Date.parse(b.activeAt) - Date.parse(a.activeAt))
        .slice(0, recentSessions)
        .map((session) => ({ session, seq: 0, snippet: "" }));
  const sessions = hits.map((hit): Entry => {
    const { id, title, projectId } = hit.session;
    const project = projects.find(({ project }) => project.id === projectId)?.project.name;
    return {
      id,
      label: title,
      row: <HitRow {...hit} project={project} words={wordsOf(query)} />,
      run: go({ page: "session", id, seq: hit.seq || undefined }),
    };
  });
  const places = projects.map(({ project }) =>
    projectEntry(project, go({ page: "project", id: project.id, tab: "sessions" })),
  );
  const actions = offered.map((id) => commandEntry(id, run));
  const groups = [
    { heading: "Recent sessions", entries: query ? [] : sessions },
    { heading: "Commands", entries: matching(actions, query) },
    { heading: "Projects", entries: matching(places, query).slice(0, mostProjects) },
    { heading: "Sessions", entries: query ? sessions : [] },
  ];

  function status() {
    if (search.error) return <FieldError error={search.error.message} />;
    if (search.isFetching && groups.every(({ entries }) => entries.length === 0)) return "Searching…";
    return query && search.data?.more && "There are more. Add a word to narrow them down.";
  }
  return (
    <Picker
      label={commands.palette.label}
      placeholder="Search sessions, projects and commands"
      typed={typed}
      onType={setTyped}
      groups={groups}
      status={status()}
    />
  );
}

interface PickProjectProps extends PaletteProps {
  from: { label: string; back: () => void };
  act: (projectId: string) => void;
}

function PickProject({ projects, currentId, from, act, run, onClose }: PickProjectProps) {
  const [typed, setTyped] = useState("");
  const entries = projects
    .map(({ project }) =>
      projectEntry(project, () => {
        onClose();
        act(project.id);
      }),
    )
    .sort((a, b) => Number(b.id === currentId) - Number(a.id === currentId));
  const group = entries.length
    ? { heading: "Projects", entries: matching(entries, typed) }
    : { heading: "No projects yet", entries: [commandEntry("add-project", run)] };
  return <Picker label="Which project?" from={from} typed={typed} onType={setTyped} groups={[group]} />;
}
