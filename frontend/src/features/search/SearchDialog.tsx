import { Command } from "cmdk";
import { FolderGit2, Inbox, ListOrdered, type LucideIcon, Search, Settings, SquarePen } from "lucide-react";
import { useState } from "react";
import { type Hit, useOp } from "@/api";
import { Ago } from "@/ui/Ago";
import { DialogFrame } from "@/ui/Dialog";
import { FieldError } from "@/ui/Field";
import { href, navigate, type Route } from "@/ui/router";
import { StateDot, stateLine } from "@/ui/SessionState";

interface Place {
  label: string;
  icon: LucideIcon;
  to: Route;
}

const pages: Place[] = [
  { label: "New session", icon: SquarePen, to: { page: "new" } },
  { label: "Needs you", icon: Inbox, to: { page: "needs-you" } },
  { label: "Queue", icon: ListOrdered, to: { page: "queue" } },
  { label: "Settings", icon: Settings, to: { page: "settings" } },
];
const recentSessions = 5;
const mostProjects = 6;

const itemClass =
  "flex cursor-default select-none items-center gap-2.5 rounded-md px-2.5 py-1.5 data-[selected=true]:bg-selected";
const groupClass =
  "**:[[cmdk-group-heading]]:px-2.5 **:[[cmdk-group-heading]]:py-1.5 **:[[cmdk-group-heading]]:text-muted **:[[cmdk-group-heading]]:text-sm";

/** Finds a session by its title or by what was said in it, or a project or a page by name. */
export function SearchDialog({ open, onClose }: { open: boolean; onClose: () => void }) {
  return (
    <DialogFrame open={open} onClose={onClose} label="Search" width={620}>
      <Finder onClose={onClose} />
    </DialogFrame>
  );
}

function Finder({ onClose }: { onClose: () => void }) {
  const [typed, setTyped] = useState("");
  const [picked, setPicked] = useState("");
  const query = typed.trim();
  const words = query.toLowerCase().split(/\s+/);
  const groups = useOp("app.sidebar", {}).data ?? [];
  const search = useOp(
    "sessions.search",
    { query, limit: 20 },
    { enabled: query !== "", keepPrevious: true, staleTime: 0 },
  );

  const named = ({ label }: Place) => words.every((word) => label.toLowerCase().includes(word));
  const projects = groups.map(
    ({ project: { id, name } }): Place => ({
      label: name,
      icon: FolderGit2,
      to: { page: "project", id, tab: "sessions" },
    }),
  );
  const places = [...projects.filter(named).slice(0, mostProjects), ...pages.filter(named)];
  const hits: Hit[] = query
    ? (search.data?.items ?? [])
    : groups
        .flatMap(({ sessions }) => sessions)
        .sort((a, b) => Date.parse(b.activeAt) - Date.parse(a.activeAt))
        .slice(0, recentSessions)
        .map((session) => ({ session, seq: 0, snippet: "" }));

  // Results arrive after the typing, and cmdk would leave the selection on one that has gone.
  const values = [...places.map(({ to }) => href(to)), ...hits.map(({ session }) => session.id)];
  const selected = values.includes(picked) ? picked : (values[0] ?? "");

  function go(to: Route) {
    onClose();
    navigate(to);
  }

  return (
    <Command
      label="Search"
      shouldFilter={false}
      loop
      vimBindings={false}
      value={selected}
      onValueChange={setPicked}
      className="flex min-h-0 flex-col"
    >
      <div className="flex items-center gap-2.5 border-b px-4">
        <Search size={15} className="text-muted" />
        <Command.Input
          autoFocus
          value={typed}
          onValueChange={setTyped}
          placeholder="Search sessions, projects and pages"
          className="h-12 flex-1 text-md outline-none"
        />
      </div>
      <Command.List label="Results" hidden={values.length === 0} className="min-h-0 scroll-py-8 overflow-y-auto p-1.5">
        {places.length > 0 && (
          <Command.Group heading="Go to" className={groupClass}>
            {places.map(({ label, icon: Icon, to }) => (
              <Command.Item key={href(to)} value={href(to)} onSelect={() => go(to)} className={itemClass}>
                <Icon size={14} className="shrink-0 text-muted" />
                <span className="truncate">{label}</span>
              </Command.Item>
            ))}
          </Command.Group>
        )}
        {hits.length > 0 && (
          <Command.Group heading={query ? "Sessions" : "Recent sessions"} className={groupClass}>
            {hits.map(({ session, seq, snippet }) => (
              <Command.Item
                key={session.id}
                value={session.id}
                onSelect={() => go({ page: "session", id: session.id, seq: seq || undefined })}
                className={itemClass}
              >
                <span className="flex w-3.5 shrink-0 justify-center">
                  <StateDot session={session} />
                </span>
                <span className="min-w-0 flex-1">
                  <span className="block truncate font-medium">
                    <Marked text={session.title} words={words} />
                  </span>
                  <span className="block truncate text-muted text-sm">
                    {snippet ? <Marked text={snippet} words={words} /> : stateLine(session)}
                  </span>
                </span>
                <span className="max-w-40 truncate text-muted text-sm">
                  {session.archivedAt && "Archived · "}
                  {groups.find(({ project }) => project.id === session.projectId)?.project.name}
                </span>
                <Ago at={session.activeAt} className="text-muted text-sm" />
              </Command.Item>
            ))}
          </Command.Group>
        )}
      </Command.List>
      <div role="status" className="wrap-anywhere px-4 py-3 text-muted empty:hidden">
        <FieldError error={search.error?.message} />
        {!search.error && values.length === 0 && (search.isFetching ? "Searching…" : `Nothing matches “${query}”.`)}
        {query && search.data?.more && "There are more. Add a word to narrow them down."}
      </div>
    </Command>
  );
}

function Marked({ text, words }: { text: string; words: string[] }) {
  const escaped = words.filter(Boolean).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  if (escaped.length === 0) return text;
  return text.split(new RegExp(`(${escaped.join("|")})`, "i")).map((part, index) =>
    index % 2 ? (
      <mark key={index} className="bg-transparent font-semibold text-text">
        {part}
      </mark>
    ) : (
      part
    ),
  );
}
