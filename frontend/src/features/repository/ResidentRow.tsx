import { useEffect, useRef, useState } from "react";
import { type Onboarded, type Resident, useOp } from "@/api";
import { Button } from "@/ui/Button";
import { bytes, count } from "@/ui/format";
import { Pill } from "@/ui/Pill";
import { Link } from "@/ui/router";
import { Sentence } from "@/ui/Sentence";
import { Loaded } from "@/ui/States";
import { RebuildDialog } from "./PlanDialogs";
import { atCommit, WarmthPill } from "./parts";

type Panel = "log" | "workload" | "none";

export function ResidentRow({ repo, resident }: { repo: Onboarded; resident: Resident }) {
  const { number, state, reason, log = [] } = resident;
  const [picked, setPicked] = useState<Panel>();
  const [rebuilding, setRebuilding] = useState(false);
  const panel = picked ?? (state === "warming" || state === "failed" ? "log" : "none");
  const toggle = (own: Panel, label: string) => (
    <Button
      size="sm"
      variant="ghost"
      aria-expanded={panel === own}
      className="aria-expanded:bg-selected"
      onClick={() => setPicked(panel === own ? "none" : own)}
    >
      {label}
    </Button>
  );
  return (
    <li aria-label={`Resident ${number}`} className="flex flex-col gap-2 px-4 py-2.5">
      <div className="flex min-h-6 items-center gap-2">
        <span className="shrink-0 font-medium">Resident {number}</span>
        <WarmthPill state={state} />
        <span title={resident.path} className="min-w-0 flex-1 truncate text-muted text-sm">
          {state === "warm" && `${atCommit(repo.ref, resident.sha)} · ${bytes(resident.bytes)}`}
        </span>
        {log.length > 0 && toggle("log", "Log")}
        {state !== "pending" && toggle("workload", "Workload")}
        {state !== "retained" && (
          <Button size="sm" onClick={() => setRebuilding(true)}>
            Rebuild…
          </Button>
        )}
      </div>
      {reason && !repo.reason?.endsWith(reason) && (
        <p className="wrap-anywhere text-muted text-sm">
          <Sentence text={reason} />
        </p>
      )}
      {panel === "log" && log.length > 0 && <Log lines={log} />}
      {panel === "workload" && <Workload repo={repo.id} resident={number} />}
      {rebuilding && <RebuildDialog repo={repo} resident={number} onClose={() => setRebuilding(false)} />}
    </li>
  );
}

/** Stays at its end as lines come, unless it has been scrolled up. */
function Log({ lines }: { lines: string[] }) {
  const box = useRef<HTMLPreElement>(null);
  const following = useRef(true);
  useEffect(() => {
    if (following.current) box.current?.scrollTo({ top: box.current.scrollHeight });
  });
  return (
    <pre
      ref={box}
      role="log"
      aria-label="Provisioning log"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit gives the focus to no scrolling box by itself
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        following.current = scrollHeight - scrollTop - clientHeight < 8;
      }}
      className="mono wrap-anywhere max-h-56 overflow-y-auto whitespace-pre-wrap rounded-control bg-sunken px-2.5 py-2 text-muted"
    >
      {lines.join("\n")}
    </pre>
  );
}

function Workload({ repo, resident }: { repo: string; resident: number }) {
  const query = useOp("repos.workload", { repo, resident });
  return (
    <Loaded query={query}>
      {({ worktrees, live, unknown }) => (
        <div className="rounded-control bg-sunken px-2.5 py-2">
          <p className="text-muted text-sm">
            {count(worktrees.length, "worktree")} with sessions, {live} live.
            {unknown > 0 && ` The owner of ${unknown} is unknown, so this count is not complete.`}
          </p>
          {worktrees.map(({ id, sessionId, sessionTitle, branch, inUse }) => (
            <p key={id} className="mt-1 flex items-center gap-2">
              {sessionId ? (
                <Link to={{ page: "session", id: sessionId }} className="truncate hover:underline">
                  {sessionTitle}
                </Link>
              ) : (
                <span className="truncate">{branch}</span>
              )}
              {inUse && <Pill tone="blue">Live</Pill>}
            </p>
          ))}
        </div>
      )}
    </Loaded>
  );
}
