import { ArchiveRestore, BrushCleaning, GitBranch } from "lucide-react";
import { useState } from "react";
import { call, type Project, useAction, usePages, type Workspace } from "@/api";
import { Ago } from "@/ui/Ago";
import { Button } from "@/ui/Button";
import { Confirm } from "@/ui/Confirm";
import { bytes, count } from "@/ui/format";
import { ShowMore } from "@/ui/Page";
import { Pill } from "@/ui/Pill";
import { Link } from "@/ui/router";
import { Segmented } from "@/ui/Segmented";
import { Sentence } from "@/ui/Sentence";
import { Empty, Loaded } from "@/ui/States";
import { toast } from "@/ui/toast";
import { CleanUpDialog } from "./CleanUpDialog";

const lists = [
  { value: "disk", label: "On disk" },
  { value: "removed", label: "Removed" },
] as const;

export function WorktreesTab({ project }: { project: Project }) {
  const [list, setList] = useState<"disk" | "removed">("disk");
  const [cleaning, setCleaning] = useState(false);
  const removed = list === "removed";
  const pages = usePages("worktrees.list", { project: project.id, removed });
  const onDisk = removed ? [] : (pages.data ?? []);
  const empty = removed ? (
    <Empty icon={ArchiveRestore} title="Nothing removed">
      A worktree’s unsaved work is kept when it is removed, and you can restore it from here.
    </Empty>
  ) : (
    <Empty icon={GitBranch} title="No worktrees on disk">
      Each session gets a branch and a folder of its own, so your checkout stays as you left it.
    </Empty>
  );
  return (
    <>
      <div className="flex items-center gap-3">
        <Segmented label="Which worktrees" value={list} options={lists} onChange={setList} />
        {onDisk.length > 0 && (
          <>
            <span className="ml-auto text-muted text-sm">
              {pages.hasNextPage && "More than "}
              {count(onDisk.length, "worktree")} · {bytes(onDisk.reduce((sum, worktree) => sum + worktree.bytes, 0))}
            </span>
            <Button icon={BrushCleaning} onClick={() => setCleaning(true)}>
              Clean up…
            </Button>
          </>
        )}
      </div>
      <Loaded query={pages}>
        {(worktrees) =>
          worktrees.length === 0 ? (
            empty
          ) : (
            <ul aria-label="Worktrees" className="card divide-y">
              {worktrees.map((worktree) => (
                <WorktreeRow key={worktree.id} worktree={worktree} />
              ))}
            </ul>
          )
        }
      </Loaded>
      <ShowMore pages={pages} />
      {cleaning && <CleanUpDialog project={project.id} onClose={() => setCleaning(false)} />}
    </>
  );
}

function WorktreeRow({ worktree }: { worktree: Workspace }) {
  const { id, branch, sessionId } = worktree;
  const title = worktree.sessionTitle || branch;
  const restore = useAction("worktrees.restore", { onSuccess: () => toast.say(`Restored ${branch}.`) });
  const [question, setQuestion] = useState<string>();
  const remove = useAction("worktrees.remove", {
    onSuccess: () => toast.undo(`Removed the worktree of ${branch}.`, () => call("worktrees.restore", { id })),
    onError: (fault) => (fault.kind === "confirm" ? setQuestion(fault.message) : toast.fault(fault)),
  });
  return (
    <li className="flex items-center gap-3 py-2.5 pr-3.5 pl-4">
      <div className="min-w-0 flex-1">
        <p className="truncate font-medium">
          {sessionId ? (
            <Link to={{ page: "session", id: sessionId }} className="-outline-offset-2 hover:underline">
              {title}
            </Link>
          ) : (
            title
          )}
        </p>
        <p className="flex items-center gap-1 text-muted text-sm">
          <GitBranch size={11} className="shrink-0" />
          <span className="truncate" title={worktree.path}>
            {branch}
          </span>
          · <Ago at={worktree.activeAt || worktree.createdAt} suffix className="shrink-0" />
        </p>
      </div>
      {worktree.state === "removed" ? (
        <>
          {worktree.savedRef && <Pill title={worktree.savedRef}>Work saved</Pill>}
          <Button size="sm" busy={restore.isPending} onClick={() => restore.mutate({ id })}>
            Restore
          </Button>
        </>
      ) : (
        <>
          {worktree.inUse && <Pill tone="blue">In use</Pill>}
          <span className="w-14 text-right text-muted text-sm tabular-nums">
            {worktree.bytes > 0 && bytes(worktree.bytes)}
          </span>
          <Button size="sm" busy={remove.isPending} onClick={() => remove.mutate({ id })}>
            Remove
          </Button>
        </>
      )}
      {question && (
        <Confirm
          danger
          title="Remove this worktree?"
          action="Save and remove"
          busy={remove.isPending}
          onConfirm={() => remove.mutate({ id, force: true })}
          onClose={() => setQuestion(undefined)}
        >
          <Sentence text={question} />
        </Confirm>
      )}
    </li>
  );
}
