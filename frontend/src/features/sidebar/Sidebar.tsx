import {
  CalendarClock,
  Flame,
  Inbox,
  ListChecks,
  type LucideIcon,
  Plus,
  Search,
  Settings,
  SquarePen,
} from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";
import { type SidebarProject, type Status, useConnection, useOp } from "@/api";
import { type CommandId, commands } from "@/features/shell/commands";
import { iconButtonClass } from "@/ui/Button";
import { cx } from "@/ui/cx";
import { count, dollars } from "@/ui/format";
import { Kbd } from "@/ui/Kbd";
import { Link, type Route } from "@/ui/router";
import { keyLabel } from "@/ui/shortcuts";
import { ProjectGroup, rowClass } from "./ProjectGroup";

interface SidebarProps {
  projects?: SidebarProject[];
  route: Route;
  newSession: Route;
  run: (id: CommandId) => void;
}

const itemClass = cx(rowClass, "flex h-8 w-full items-center gap-2 px-2 text-left");

export function Sidebar({ projects, route, newSession, run }: SidebarProps) {
  const status = useOp("app.status", {}).data;
  const at = (page: Route["page"]) => (route.page === page ? "page" : undefined);
  const openId = route.page === "project" || route.page === "session" ? route.id : undefined;
  const openIn = ({ project, sessions }: SidebarProject) => [project, ...sessions].find(({ id }) => id === openId)?.id;
  return (
    <nav
      aria-label="Sidebar"
      onKeyDown={moveByArrow}
      className="flex w-68 shrink-0 select-none flex-col border-r bg-sidebar"
    >
      <div className="px-2 pt-3 pb-1.5">
        <Link to={newSession} aria-current={at("new")} className={itemClass}>
          <Item icon={SquarePen} label="New session" end={<Kbd keys={commands["new-session"].keys} />} />
        </Link>
        <button type="button" data-row onClick={() => run("palette")} className={itemClass}>
          <Item icon={Search} label={commands.palette.label} end={<Kbd keys={commands.palette.keys} />} />
        </button>
        <Link
          to={{ page: "needs-you" }}
          aria-current={at("needs-you")}
          title={`${keyLabel(commands.next.keys)} opens the next one`}
          className={itemClass}
        >
          <Item
            icon={Inbox}
            label="Needs you"
            end={
              Boolean(status?.needsYou) && (
                <span className="min-w-5 rounded-full bg-amber-soft px-1.5 text-center font-medium text-amber text-sm/5">
                  {status?.needsYou}
                </span>
              )
            }
          />
        </Link>
        <Link to={{ page: "upcoming" }} aria-current={at("upcoming")} className={itemClass}>
          <Item
            icon={CalendarClock}
            label="Upcoming"
            end={<span className="text-muted text-sm">{status?.upcoming || ""}</span>}
          />
        </Link>
        <Link to={{ page: "macros" }} aria-current={at("macros")} className={itemClass}>
          <Item icon={ListChecks} label="Macros" />
        </Link>
        <Link to={{ page: "repositories" }} aria-current={at("repositories")} className={itemClass}>
          <Item icon={Flame} label="Repositories" />
        </Link>
      </div>
      <div className="flex min-h-0 flex-1 flex-col gap-2 overflow-y-auto px-2 py-2 contain-strict">
        {projects?.map((entry) => (
          <ProjectGroup key={entry.project.id} {...entry} openId={openIn(entry)} />
        ))}
        {Boolean(projects?.length) && (
          <button
            type="button"
            data-row
            onClick={() => run("add-project")}
            className={cx(itemClass, "shrink-0 text-muted hover:text-text")}
          >
            <Item icon={Plus} label="Add project" />
          </button>
        )}
      </div>
      <div className="flex items-center gap-2 py-3.5 pr-2.5 pl-4 text-muted text-sm">
        <Watching status={status} />
        <Link
          to={{ page: "settings" }}
          aria-label="Settings"
          aria-current={at("settings")}
          title={`Settings (${keyLabel(commands.settings.keys)})`}
          className={cx(iconButtonClass, "ml-auto aria-[current]:bg-selected aria-[current]:text-text")}
        >
          <Settings size={14} />
        </Link>
      </div>
    </nav>
  );
}

function Item({ icon: Icon, label, end }: { icon: LucideIcon; label: string; end?: ReactNode }) {
  return (
    <>
      <Icon size={14} />
      <span className="flex-1">{label}</span> {end}
    </>
  );
}

function Watching({ status }: { status?: Status }) {
  const live = useConnection() === "live";
  if (live && !status) return null;
  const on = status?.triggers ? `${count(status.triggers, "trigger")} on` : "No triggers on";
  const watching = status?.repos ? `Watching ${count(status.repos, "repo")}` : on;
  const dot = !live ? "bg-red" : status?.holds.length ? "bg-amber" : status?.triggers ? "bg-green" : "bg-line-strong";
  return (
    <>
      <span className={cx("size-[7px] shrink-0 rounded-full", dot)} />
      <span className="truncate">
        {live && status ? `${watching} · ${dollars(status.costToday)} today` : "Not connected"}
      </span>
    </>
  );
}

/** Up and Down go from row to row, past the buttons that Tab would stop at. Home and End go to the ends. */
function moveByArrow(event: KeyboardEvent<HTMLElement>) {
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("a, button")];
  const from = stops.indexOf(event.target as HTMLElement);
  // A menu's keys bubble here through its portal, and its button has a use for them too.
  if (from < 0 || event.defaultPrevented || stops[from]?.hasAttribute("aria-haspopup")) return;
  const ahead: Record<string, HTMLElement[]> = {
    ArrowDown: stops.slice(from + 1),
    ArrowUp: stops.slice(0, from).reverse(),
    Home: stops,
    End: stops.toReversed(),
  };
  if (!ahead[event.key]) return;
  event.preventDefault();
  ahead[event.key]?.find((stop) => stop.matches("a, [data-row]"))?.focus();
}
