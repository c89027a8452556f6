import { GitBranch, PanelRight, Square } from "lucide-react";
import { useState } from "react";
import { type SessionDetail, useAction, useOp } from "@/api";
import { Button, IconButton } from "@/ui/Button";
import { ExternalLink } from "@/ui/ExternalLink";
import { Input } from "@/ui/Field";
import { clock, count, dollars } from "@/ui/format";
import { Pill } from "@/ui/Pill";
import { Link } from "@/ui/router";
import { Bolt, StatePill } from "@/ui/SessionState";
import { SessionMenu } from "./SessionMenu";

interface HeaderProps {
  session: SessionDetail;
  changesOpen: boolean;
  onToggleChanges: () => void;
}

/** What a session is, where it came from and what it has used, with what can be done to it. */
export function Header({ session, changesOpen, onToggleChanges }: HeaderProps) {
  const { id, state, followUps = 0 } = session;
  const stop = useAction("sessions.stop");
  const live = state !== "finished" && state !== "failed" && state !== "stopped";
  return (
    <header className="@container flex h-16.5 shrink-0 items-center gap-2 border-b pr-4 pl-5">
      <div className="mr-2 min-w-0 flex-1">
        <div className="flex h-6 items-center gap-2">
          <Title session={session} />
          <span role="status" className="flex shrink-0">
            <StatePill state={state} />
          </span>
          {followUps > 0 && (
            <Pill title="Rounds used on the pull request’s failed checks and reviews">
              {count(followUps, "follow-up")}
            </Pill>
          )}
        </div>
        <Origin session={session} />
      </div>
      <Facts session={session} />
      {live && (
        <Button icon={Square} busy={stop.isPending} onClick={() => stop.mutate({ id })}>
          Stop
        </Button>
      )}
      <IconButton icon={PanelRight} label={changesOpen ? "Hide changes" : "Show changes"} onClick={onToggleChanges} />
      <SessionMenu session={session} />
    </header>
  );
}

function Title({ session: { id, title } }: { session: SessionDetail }) {
  const [editing, setEditing] = useState(false);
  const rename = useAction("sessions.update");
  if (!editing) {
    return (
      <h1 className="flex min-w-0 font-semibold text-[15px]">
        <button
          type="button"
          title={`Rename “${title}”`}
          onClick={() => setEditing(true)}
          className="-mx-1 truncate rounded px-1 hover:bg-selected"
        >
          {title}
        </button>
      </h1>
    );
  }
  return (
    <Input
      autoFocus
      aria-label="Title"
      defaultValue={title}
      className="-ml-1 max-w-md flex-1"
      onFocus={({ target }) => target.select()}
      onBlur={({ target }) => {
        setEditing(false);
        if (target.value.trim() && target.value !== title) rename.mutate({ id, title: target.value });
      }}
      onKeyDown={(event) => {
        if (event.nativeEvent.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
        event.preventDefault();
        if (event.key === "Escape") event.currentTarget.value = title;
        event.currentTarget.blur();
      }}
    />
  );
}

function Origin({ session }: { session: SessionDetail }) {
  const { projectId, triggerName, eventLabel, eventUrl, createdAt, binding, reassignedTo = [] } = session;
  const reassigned = `Now assigned to ${reassignedTo.map((login) => `@${login}`).join(", ")}`;
  const project = useOp("projects.get", { id: projectId }, { enabled: !triggerName }).data;
  return (
    <p className="flex items-center gap-1 overflow-x-clip whitespace-nowrap text-muted text-sm">
      {triggerName && <Bolt />}
      <span className="truncate">
        {triggerName ? `Started by ${triggerName}` : `Started by you${project ? ` in ${project.name}` : ""}`}
      </span>
      {eventLabel && (
        <>
          {" · "}
          <ExternalLink href={eventUrl}>{eventLabel}</ExternalLink>
        </>
      )}
      <span className={reassignedTo.length > 0 ? "@max-3xl:hidden" : undefined}>
        {" · "}
        <time dateTime={createdAt}>{clock(createdAt)}</time>
      </span>
      {binding && (
        <>
          {" · "}
          <Link
            to={{ page: "repositories", id: projectId }}
            title={binding}
            className="min-w-12 shrink-2 truncate hover:underline"
          >
            {binding}
          </Link>
        </>
      )}
      {reassignedTo.length > 0 && (
        <>
          {" · "}
          <span title={reassigned} className="max-w-[55%] shrink-0 truncate font-medium text-amber">
            {reassigned}
          </span>
        </>
      )}
    </p>
  );
}

/** Claude reports the cost and the size of its window only when a turn ends, so each may be unknown. */
function Facts({ session: { branch, costUsd, contextTokens, contextWindow } }: { session: SessionDetail }) {
  const used = contextWindow
    ? `${Math.ceil((100 * contextTokens) / contextWindow)}%`
    : `${Math.ceil(contextTokens / 1000)}k`;
  const spent = [costUsd > 0 && dollars(costUsd), contextTokens > 0 && `${used} context`].filter(Boolean).join(" · ");
  return (
    <p className="flex max-w-[42%] items-center gap-1 whitespace-nowrap text-muted text-sm">
      {branch && (
        <span title={branch} className="flex min-w-0 @max-3xl:hidden items-center gap-1.25">
          <GitBranch size={13} className="shrink-0" />
          <span className="truncate">{branch}</span>
          {spent && "·"}
        </span>
      )}
      <span title={`The agent’s own estimate of the cost, and ${contextTokens.toLocaleString()} tokens in its context`}>
        {spent}
      </span>
    </p>
  );
}
