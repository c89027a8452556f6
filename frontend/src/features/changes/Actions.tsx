import { GitCommitHorizontal, GitPullRequest, Play, Upload } from "lucide-react";
import { useState } from "react";
import { type CommandName, type Done, type SessionChanges, type SessionDetail, useAction, useOp } from "@/api";
import { Button, buttonClass } from "@/ui/Button";
import { ExternalLink } from "@/ui/ExternalLink";
import { Menu, MenuItem, MenuSeparator } from "@/ui/Menu";
import { toast } from "@/ui/toast";
import { CommitDialog, ProposeDialog } from "./dialogs";

const commandNames: CommandName[] = ["test", "build", "install"];

interface ActionsProps {
  session: SessionDetail;
  changes: SessionChanges;
  onDone: (done: Done) => void;
}

/** The next step for a session's changes as a button, and the others in a menu. */
export function Actions({
  session: { id, projectId, pullUrl, pullNumber, progress, state },
  changes,
  onDone,
}: ActionsProps) {
  const [dialog, setDialog] = useState<"commit" | "propose">();
  const inForce = useOp("projects.get", { id: projectId }).data?.inForce;
  const push = useAction("changes.push", { onSuccess: onDone });
  const run = useAction("changes.run", {
    onSuccess: ({ failed }, { command }) =>
      toast.say(`The ${command} command ${failed ? "failed" : "passed"}. Its output is in the conversation.`),
  });
  const runnable = commandNames.filter((name) => inForce?.commands[name] || inForce?.offered[name]);
  const unpushed = changes.canPush && changes.ahead > 0 && !changes.pushed;
  const close = () => setDialog(undefined);
  const shared = {
    id,
    changes,
    onClose: close,
    onDone: (done: Done) => {
      close();
      onDone(done);
    },
  };

  function nextStep() {
    if (push.isPending)
      return (
        <Button size="sm" busy>
          Pushing…
        </Button>
      );
    if (run.isPending)
      return (
        <Button size="sm" busy>
          Running {run.variables.command}…
        </Button>
      );
    // Until a run has finished, handing on its work is for its own steps, which bring the receipt.
    if (progress && state !== "finished") return;
    if (changes.canPush && !pullUrl && changes.fileCount > 0) {
      return (
        <Button size="sm" icon={GitPullRequest} onClick={() => setDialog("propose")}>
          Open pull request…
        </Button>
      );
    }
    if (changes.uncommitted)
      return (
        <Button size="sm" icon={GitCommitHorizontal} onClick={() => setDialog("commit")}>
          Commit…
        </Button>
      );
    if (unpushed)
      return (
        <Button size="sm" icon={Upload} onClick={() => push.mutate({ id })}>
          Push
        </Button>
      );
  }

  return (
    <>
      {pullUrl && (
        <ExternalLink href={pullUrl} className={buttonClass("ghost", "sm")}>
          <GitPullRequest size={12} className="text-green" />
          PR #{pullNumber}
        </ExternalLink>
      )}
      {nextStep()}
      <Menu label="More for these changes">
        <MenuItem icon={GitCommitHorizontal} disabled={!changes.uncommitted} onClick={() => setDialog("commit")}>
          Commit…
        </MenuItem>
        <MenuItem icon={Upload} disabled={!unpushed || push.isPending} onClick={() => push.mutate({ id })}>
          Push
        </MenuItem>
        {runnable.length > 0 && <MenuSeparator />}
        {runnable.map((command) => (
          <MenuItem key={command} icon={Play} disabled={run.isPending} onClick={() => run.mutate({ id, command })}>
            Run {command}{" "}
            <code className="mono ml-1 text-muted">{inForce?.commands[command] || "awaits approval"}</code>
          </MenuItem>
        ))}
      </Menu>
      {dialog === "commit" && <CommitDialog {...shared} />}
      {dialog === "propose" && <ProposeDialog {...shared} />}
    </>
  );
}
