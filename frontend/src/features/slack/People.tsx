import { Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { type Person, type Setup, useAction } from "@/api";
import { GrantPicker, grantHints } from "@/features/token/GrantPicker";
import { Button, IconButton } from "@/ui/Button";
import { Field, Input } from "@/ui/Field";
import { FormDialog } from "@/ui/FormDialog";
import { Row } from "@/ui/Page";
import { Pill } from "@/ui/Pill";

const nobody: Person = { id: "", grants: [] };
const hints = {
  ...grantHints,
  read: "See every project, trigger, conversation and diff, and their own defaults.",
  propose: "Turn triggers off.",
  manage: undefined,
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
  const hear = useAction("slack.hear", { quiet: true, onSuccess: onClose });
  return (
    <FormDialog
      width={720}
      title={person.id ? `Grants of ${person.id}` : "Add a person"}
      verb="Save"
      action={hear}
      placed={["id"]}
      onClose={onClose}
      onSubmit={() => hear.mutate(draft)}
    >
      <div className="grid grid-cols-2 gap-3">
        <Field
          label="Member ID"
          hint="In their Slack profile, ⋮ › Copy member ID."
          error={hear.error?.field === "id" ? hear.error.message : undefined}
        >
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
      <GrantPicker
        hints={hints}
        always={owns ? "session:answer" : undefined}
        value={draft.grants}
        onChange={(grants) => setDraft({ ...draft, grants })}
      />
    </FormDialog>
  );
}
