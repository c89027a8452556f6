import { type ReactNode, useState } from "react";
import { type Done, type Fault, type SessionChanges, useAction } from "@/api";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Field, FieldError, Input, Textarea } from "@/ui/Field";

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
    <Form
      title="Commit"
      state={commit}
      complete={message.trim() !== ""}
      onSubmit={() => commit.mutate({ id, message })}
      onClose={onClose}
    >
      <Field
        label="Message"
        hint={`Commits every change, new files included${changes.branch && `, to ${changes.branch}`}.`}
      >
        <Textarea rows={4} value={message} onChange={(event) => setMessage(event.target.value)} />
      </Field>
    </Form>
  );
}

/** Opens a pull request whose title and description the user has seen. */
export function ProposeDialog({ id, changes, onDone, onClose }: PublishProps) {
  const [title, setTitle] = useState(changes.title);
  const [body, setBody] = useState(changes.body);
  const propose = useAction("changes.propose", { quiet: true, onSuccess: onDone });
  const steps = `${changes.uncommitted ? "Commits what is uncommitted, pushes" : "Pushes"} ${changes.branch} and opens the pull request on GitHub.`;
  return (
    <Form
      title="Open pull request"
      state={propose}
      complete={title.trim() !== ""}
      onSubmit={() => propose.mutate({ id, title, body })}
      onClose={onClose}
    >
      <Field label="Title">
        <Input value={title} onChange={(event) => setTitle(event.target.value)} />
      </Field>
      <Field label="Description" hint={steps}>
        <Textarea rows={10} value={body} onChange={(event) => setBody(event.target.value)} />
      </Field>
    </Form>
  );
}

interface FormProps {
  title: string;
  state: { isPending: boolean; error: Fault | null };
  complete: boolean;
  onSubmit: () => void;
  onClose: () => void;
  children: ReactNode;
}

function Form({ title, state: { isPending, error }, complete, onSubmit, onClose, children }: FormProps) {
  function submit() {
    if (complete && !isPending) onSubmit();
  }
  // Closed meanwhile, it would have nowhere to say that the work failed.
  function close() {
    if (!isPending) onClose();
  }
  const footer = (
    <>
      <Button disabled={isPending} onClick={close}>
        Cancel
      </Button>
      <Button variant="primary" keys="mod+enter" disabled={!complete} busy={isPending} onClick={submit}>
        {title}
      </Button>
    </>
  );
  return (
    <Dialog sticky title={title} width={580} onSubmit={submit} onClose={close} footer={footer}>
      <div className="flex flex-col gap-3 whitespace-pre-wrap">
        {children}
        <FieldError error={error?.message} />
      </div>
    </Dialog>
  );
}
