import { useQuery } from "@tanstack/react-query";
import { Archive, CircleCheck, FileDiff, X } from "lucide-react";
import { useEffect, useState } from "react";
import { type Done, opQuery, queryClient, type SessionDetail } from "@/api";
import { IconButton } from "@/ui/Button";
import { cx } from "@/ui/cx";
import { Tally } from "@/ui/diff/Diff";
import { ExternalLink } from "@/ui/ExternalLink";
import { count } from "@/ui/format";
import { Sentence } from "@/ui/Sentence";
import { Empty, Loaded, Notice } from "@/ui/States";
import { Actions } from "./Actions";
import { FileList } from "./FileList";

// The feed knows nothing of what the user did in an editor meanwhile.
function lookAgain() {
  for (const name of ["changes.list", "changes.patch"]) void queryClient.invalidateQueries({ queryKey: [name] });
}

/** How a session's workspace differs from its base, and the ways to hand that on. */
export function ChangesPanel({ session, className }: { session: SessionDetail; className: string }) {
  const { id, workspace } = session;
  const ready = workspace.state === "ready";
  const query = useQuery({ ...opQuery("changes.list", { id }), enabled: ready, gcTime: 0 });
  const changes = ready ? query.data : undefined;
  const [done, setDone] = useState<Done>();
  useEffect(() => {
    addEventListener("focus", lookAgain);
    return () => removeEventListener("focus", lookAgain);
  }, []);

  const nothing = (
    <Empty icon={FileDiff} title="No changes">
      What the agent changes shows here, new files included.
    </Empty>
  );
  return (
    <section aria-label="Changes" className={cx("flex flex-col bg-canvas", className)}>
      <div className="flex h-11.25 shrink-0 items-center gap-1 border-b pr-2 pl-3">
        <h2 className="mr-1 font-semibold">Changes</h2>
        <p className="min-w-0 flex-1 truncate text-muted text-sm">
          {changes && changes.fileCount > 0 && (
            <>
              {count(changes.fileCount, "file")} <Tally added={changes.added} removed={changes.removed} />
            </>
          )}
        </p>
        {changes && <Actions session={session} changes={changes} onDone={setDone} />}
      </div>
      <div role="status">
        {done && (
          <Notice
            tone="green"
            icon={CircleCheck}
            className="m-2"
            action={<IconButton icon={X} label="Dismiss" onClick={() => setDone(undefined)} />}
          >
            <Sentence text={done.message} />{" "}
            {done.url && (
              <ExternalLink href={done.url} className="whitespace-nowrap underline">
                View on GitHub
              </ExternalLink>
            )}
          </Notice>
        )}
      </div>
      {workspace.state === "removed" ? (
        <Empty icon={Archive} title="The worktree was removed">
          Its work is saved, and comes back when the session carries on.
        </Empty>
      ) : ready ? (
        <Loaded query={query}>
          {(loaded) => (loaded.fileCount > 0 ? <FileList id={id} changes={loaded} /> : nothing)}
        </Loaded>
      ) : (
        nothing
      )}
    </section>
  );
}
