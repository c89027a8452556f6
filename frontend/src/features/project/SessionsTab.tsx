import { Archive, ArchiveRestore, MessagesSquare, Trash2 } from "lucide-react";
import { memo, useState } from "react";
import { type Project, type Session, useAction, usePages } from "@/api";
import { Button } from "@/ui/Button";
import { dollars } from "@/ui/format";
import { Gradually } from "@/ui/Gradually";
import { Menu, MenuItem } from "@/ui/Menu";
import { ShowMore } from "@/ui/Page";
import { Segmented } from "@/ui/Segmented";
import { StatePill } from "@/ui/SessionState";
import { Empty, Loaded } from "@/ui/States";
import { putAway } from "./putAway";
import { SessionItem } from "./SessionItem";

const lists = [
  { value: "current", label: "Current" },
  { value: "archived", label: "Archived" },
] as const;

export function SessionsTab({ project }: { project: Project }) {
  const [list, setList] = useState<"current" | "archived">("current");
  const archived = list === "archived";
  const pages = usePages("sessions.list", { project: project.id, archived, limit: 50 });
  const empty = archived ? (
    <Empty icon={Archive} title="Nothing archived">
      Archiving a session saves its work and frees its worktree. You can restore it from here.
    </Empty>
  ) : (
    <Empty icon={MessagesSquare} title="No sessions yet">
      Start one yourself, or make a trigger that starts them when there is work.
    </Empty>
  );
  return (
    <>
      <div className="flex">
        <Segmented label="Which sessions" value={list} options={lists} onChange={setList} />
      </div>
      <Loaded query={pages}>
        {(sessions) =>
          sessions.length === 0 ? (
            empty
          ) : (
            <ul aria-label="Sessions" className="card divide-y">
              <Gradually>
                {sessions.map((session) => (
                  <SessionRow key={session.id} session={session} />
                ))}
              </Gradually>
            </ul>
          )
        }
      </Loaded>
      <ShowMore pages={pages} />
    </>
  );
}

const SessionRow = memo(function SessionRow({ session }: { session: Session }) {
  const { id, archivedAt } = session;
  const restore = useAction("sessions.restore");
  return (
    <SessionItem
      session={session}
      facts={[session.triggerName, session.detail, session.costUsd > 0 && dollars(session.costUsd)]}
    >
      <StatePill state={session.state} />
      {archivedAt && (
        <Button size="sm" icon={ArchiveRestore} busy={restore.isPending} onClick={() => restore.mutate({ id })}>
          Restore
        </Button>
      )}
      <Menu label={`More for ${session.title}`}>
        {!archivedAt && (
          <MenuItem icon={Archive} onClick={() => putAway("sessions.archive", id)}>
            Archive
          </MenuItem>
        )}
        <MenuItem danger icon={Trash2} onClick={() => putAway("sessions.delete", id)}>
          Delete
        </MenuItem>
      </Menu>
    </SessionItem>
  );
});
