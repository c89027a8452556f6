import { Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { type Grant, type Person, type Setup, useAction } from "@/api";
import { grantHints, grants } from "@/features/token/grants";
import { Button, IconButton } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Field, Input } from "@/ui/Field";
import { Row } from "@/ui/Page";
import { Pill } from "@/ui/Pill";
import { Switch } from "@/ui/Switch";

const nobody: Person = { id: "", grants: [] };
const hints: Record<Grant, string> = {
  ...grantHints,
  read: "See every project, trigger, conversation and diff, and their own defaults.",
  propose: "Turn triggers off.",
};

export function People({ setup: { people, owner } }: { setup: Setup }) {
  const [editing, setEditing] = useState<Person>();
  const ignore = useAction("slack.ignore");
  return (
    <>
      {people.map((person) => {
        const { id, name } = person;
        return (
          <Row key={id} label={name ? `${name} (${id})` : id} hint={person.grants.join(", ") || "No grants"}>
            <div className="flex shrink-0 items-center gap-2">
              {id === owner && <Pill>Owner</Pill>}
              <IconButton icon={Pencil} label={`Change the grants of ${id}`} onClick={() => setEditing(person)} />
              {id !== owner && (
                <IconButton icon={Trash2} label={`Stop hearing ${id}`} onClick={() => ignore.mutate({ id })} />
              )}
            </div>
          </Row>
        );
      })}
      <div className="flex items-center gap-2 px-4 py-3">
        <p className="flex-1 text-muted text-sm">Anyone else gets no reply.</p>
        <Button icon={Plus} onClick={() => setEditing(nobody)}>
          Add person
        </Button>
        {editing && <PersonDialog person={editing} owns={editing.id === owner} onClose={() => setEditing(undefined)} />}
      </div>
    </>
  );
}

function PersonDialog({ person, owns, onClose }: { person: Person; owns: boolean; onClose: () => void }) {
  const [draft, setDraft] = useState({ name: "", ...person });
  const { mutate, error, isPending } = useAction("slack.hear", { quiet: true, onSuccess: onClose });
  const submit = () => isPending || mutate(draft);
  const hold = (grant: Grant, on: boolean) =>
    setDraft({ ...draft, grants: on ? [...draft.grants, grant] : draft.grants.filter((other) => other !== grant) });
  return (
    <Dialog
      sticky
      width={720}
      title={person.id ? `Grants of ${person.id}` : "Add a person"}
      onClose={onClose}
      onSubmit={submit}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" busy={isPending} onClick={submit}>
            Save
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-3">
        <div className="grid grid-cols-2 gap-3">
          <Field label="Member ID" hint="In their Slack profile, ⋮ › Copy member ID." error={error?.message}>
            <Input
              placeholder="U0123ABCD"
              readOnly={Boolean(person.id)}
              value={draft.id}
              onChange={(event) => setDraft({ ...draft, id: event.target.value })}
            />
          </Field>
          <Field label="Name" hint="A note for yourself.">
            <Input value={draft.name} onChange={(event) => setDraft({ ...draft, name: event.target.value })} />
          </Field>
        </div>
        <div className="card divide-y">
          {grants
            .filter((each) => each !== "manage")
            .map((each) => (
              <Row key={each} label={each} hint={hints[each]}>
                {owns && each === "session:answer" ? (
                  <Pill>Always</Pill>
                ) : (
                  <Switch label={each} checked={draft.grants.includes(each)} onChange={(on) => hold(each, on)} />
                )}
              </Row>
            ))}
        </div>
      </div>
    </Dialog>
  );
}
