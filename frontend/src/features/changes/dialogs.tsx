import { useState } from "react";
import { type Done, type SessionChanges, useAction } from "@/api";
import { Field, Input, Textarea } from "@/ui/Field";
import { FormDialog } from "@/ui/FormDialog";

interface PublishProps {
  id: string;
  changes: SessionChanges;
  onDone: (done: Done) => void;
  onClose: () => void;
}

/** Commits everything in the workspace, under a message that the user has seen. */
export function CommitDialog({ id, changes, onDone, onClose }: PublishProps) {
  const [message, setMessage] = useState(changes.title);
  const commit = useAction("changes.commit", { quiet: true, onSuccess: onDone });
  return (
    <FormDialog
      seesItThrough
      title="Commit"
      verb="Commit"
      width={580}
      action={commit}
      incomplete={!message.trim()}
      onSubmit={() => commit.mutate({ id, message })}
      onClose={onClose}
    >
      <Field
        label="Message"
        hint={`Commits every change, new files included${changes.branch && `, to ${changes.branch}`}.`}
      >
        <Textarea rows={4} value={message} onChange={(event) => setMessage(event.target.value)} />
      </Field>
    </FormDialog>
  );
}

/** Opens a pull request whose title and description the user has seen. */
export function ProposeDialog({ id, changes, onDone, onClose }: PublishProps) {
  const [title, setTitle] = useState(changes.title);
  const [body, setBody] = useState(changes.body);
  const propose = useAction("changes.propose", { quiet: true, onSuccess: onDone });
  const steps = `${changes.uncommitted ? "Commits what is uncommitted, pushes" : "Pushes"} ${changes.branch} and opens the pull request on GitHub.`;
  return (
    <FormDialog
      seesItThrough
      title="Open pull request"
      verb="Open pull request"
      width={580}
      action={propose}
      incomplete={!title.trim()}
      onSubmit={() => propose.mutate({ id, title, body })}
      onClose={onClose}
    >
      <Field label="Title">
        <Input
          value={title}
          onChange={(event) => setTitle(event.target.value)}
          // Return must not publish a description that has not been read.
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
      </Field>
      <Field label="Description" hint={steps}>
        <Textarea rows={10} value={body} onChange={(event) => setBody(event.target.value)} />
      </Field>
    </FormDialog>
  );
}
