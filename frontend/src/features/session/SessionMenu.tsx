import { Archive, Code, Copy, FileCog, GitBranch, ShieldCheck, SquareTerminal, Trash2 } from "lucide-react";
import { useState } from "react";
import { call, type Done, type SessionDetail, useAction } from "@/api";
import { RulesEditor } from "@/features/choices/RulesEditor";
import { Button } from "@/ui/Button";
import { copy } from "@/ui/copy";
import { Dialog } from "@/ui/Dialog";
import { Menu, MenuItem, MenuSeparator } from "@/ui/Menu";
import { navigate } from "@/ui/router";
import { toast } from "@/ui/toast";
import { ReviewDialog } from "./Unapproved";

/** The less frequent things to do with a session. */
export function SessionMenu({ session }: { session: SessionDetail }) {
  const { id, branch, resumeCommand } = session;
  const [dialog, setDialog] = useState<"rules" | "review">();
  const close = () => setDialog(undefined);
  const open = useAction("changes.open", { onSuccess: ({ message }) => toast.say(message) });
  const archive = useAction("sessions.archive", { onSuccess: offerUndo });
  const remove = useAction("sessions.delete", { onSuccess: offerUndo });

  function offerUndo({ message }: Done) {
    if (location.hash.includes(id)) navigate({ page: "project", id: session.projectId, tab: "sessions" });
    toast.undo(message, () => call("sessions.restore", { id }).then(() => navigate({ page: "session", id })));
  }

  const noFolder = session.workspace.state !== "ready";
  return (
    <>
      <Menu label="Session actions">
        <MenuItem icon={Code} disabled={noFolder} onClick={() => open.mutate({ id, in: "editor" })}>
          Open in editor
        </MenuItem>
        <MenuItem icon={SquareTerminal} disabled={noFolder} onClick={() => open.mutate({ id, in: "terminal" })}>
          Open in terminal
        </MenuItem>
        <MenuItem icon={Copy} disabled={!resumeCommand} onClick={() => copy(resumeCommand)}>
          Copy command to carry on in claude
        </MenuItem>
        <MenuItem icon={GitBranch} disabled={!branch} onClick={() => copy(branch)}>
          Copy branch name
        </MenuItem>
        <MenuItem icon={ShieldCheck} onClick={() => setDialog("rules")}>
          May run without asking…
        </MenuItem>
        <MenuItem icon={FileCog} disabled={noFolder} onClick={() => setDialog("review")}>
          Repository settings and hooks…
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={Archive} disabled={Boolean(session.archivedAt)} onClick={() => archive.mutate({ id })}>
          Archive
        </MenuItem>
        <MenuItem icon={Trash2} danger onClick={() => remove.mutate({ id })}>
          Delete
        </MenuItem>
      </Menu>
      {dialog === "rules" && <RulesDialog session={session} onClose={close} />}
      {dialog === "review" && <ReviewDialog session={session} onClose={close} />}
    </>
  );
}

function RulesDialog({ session, onClose }: { session: SessionDetail; onClose: () => void }) {
  const [rules, setRules] = useState(session.rules);
  const update = useAction("sessions.update", { quiet: true, onSuccess: onClose });
  return (
    <Dialog
      title="May run without asking"
      onClose={onClose}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" busy={update.isPending} onClick={() => update.mutate({ id: session.id, rules })}>
            Save
          </Button>
        </>
      }
    >
      <p className="wrap-anywhere mb-3 text-muted">
        These rules hold for this session alone.
        {session.triggerName && ` Those of ${session.triggerName} hold as well.`}
      </p>
      <RulesEditor value={rules} onChange={setRules} error={update.error?.message} />
    </Dialog>
  );
}
