import { ChevronDown, ChevronRight } from "lucide-react";
import { memo, useState } from "react";
import type { Session, SidebarProject } from "@/api";
import { StepLink } from "@/features/run/StepLink";
import { Ago } from "@/ui/Ago";
import { IconButton } from "@/ui/Button";
import { cx } from "@/ui/cx";
import { onDemand } from "@/ui/onDemand";
import { Link } from "@/ui/router";
import { Bolt, StateDot, stateLine, stepLine } from "@/ui/SessionState";

const ProjectMenu = onDemand(async () => (await import("./ProjectMenu")).ProjectMenu);

export const rowClass = "rounded-control -outline-offset-2 hover:bg-selected/60 aria-[current]:bg-selected";

/** A project with its unfinished and newest sessions. `openId` is the one of them that is on show, if any. */
export const ProjectGroup = memo(function ProjectGroup({
  project,
  sessions,
  more,
  openId,
}: SidebarProject & { openId?: string }) {
  const foldKey = `folded ${project.id}`;
  const [folded, setFolded] = useState(() => localStorage.getItem(foldKey) !== null);
  const [approached, setApproached] = useState(false);
  const open = project.id === openId;
  const waiting = folded && sessions.find(({ state }) => state === "needs-you");

  function toggle() {
    if (folded) localStorage.removeItem(foldKey);
    else localStorage.setItem(foldKey, "");
    setFolded(!folded);
  }

  return (
    <section aria-label={project.name} onPointerEnter={() => setApproached(true)} onFocus={() => setApproached(true)}>
      <div
        className={cx(
          "group flex h-8 items-center rounded-control px-[3px]",
          open ? "bg-selected" : "hover:bg-selected/60",
        )}
      >
        <IconButton
          icon={folded ? ChevronRight : ChevronDown}
          label={`${folded ? "Unfold" : "Fold"} ${project.name}`}
          onClick={toggle}
        />
        <Link
          to={{ page: "project", id: project.id, tab: "triggers" }}
          aria-current={open ? "page" : undefined}
          className="min-w-0 flex-1 truncate rounded px-[3px] font-semibold leading-7"
        >
          {project.name}
        </Link>
        <span
          className={cx(
            "flex size-6",
            !open && "opacity-0 group-focus-within:opacity-100 group-hover:opacity-100 has-aria-expanded:opacity-100",
          )}
        >
          {(approached || open) && <ProjectMenu project={project} />}
        </span>
        {waiting && (
          <span className="mx-[5px] flex" title="A session needs you">
            <StateDot session={waiting} />
          </span>
        )}
      </div>
      {!folded && (
        <ul>
          {sessions.map((session) => (
            <SessionRow key={session.id} session={session} open={session.id === openId} />
          ))}
          {sessions.length === 0 && <li className="px-2 py-1 text-muted text-sm">No sessions yet</li>}
          {more && (
            <li>
              <Link
                to={{ page: "project", id: project.id, tab: "sessions" }}
                className={cx(rowClass, "block px-2 py-1 text-muted text-sm")}
              >
                All sessions
              </Link>
            </li>
          )}
        </ul>
      )}
    </section>
  );
});

const SessionRow = memo(function SessionRow({ session, open }: { session: Session; open: boolean }) {
  const { state, progress } = session;
  const working = state === "starting" || state === "working";
  return (
    <li className="mt-px">
      <Link
        to={{ page: "session", id: session.id }}
        aria-current={open ? "page" : undefined}
        className={cx(rowClass, "block px-2 py-1.5")}
      >
        <span className="flex items-center gap-2">
          <span className="flex-1 truncate font-medium">{session.title}</span>
          <StateDot session={session} />
        </span>
        <span className="flex items-center gap-[5px] text-muted text-sm">
          {session.triggerId && <Bolt />}
          <span className="flex-1 truncate">{(working && stepLine(session)) || stateLine(session)}</span>
          <Ago at={session.activeAt} />
        </span>
      </Link>
      {progress && (open || working || state === "needs-you") && (
        <ol aria-label={`Steps of ${session.title}`} className="mt-0.5 mb-1 ml-3.25 border-l pl-1">
          {progress.steps.map((step) => (
            <li key={step.name}>
              <StepLink session={session} step={step} iconSize={12} className="h-5.5 gap-1.5 px-1.5 text-sm" />
            </li>
          ))}
        </ol>
      )}
    </li>
  );
});
