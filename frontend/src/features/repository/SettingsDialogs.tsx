import { useId, useState } from "react";
import { type Fault, type In, type Onboarded, useAction, useOp } from "@/api";
import { Field, Input } from "@/ui/Field";
import { FormDialog } from "@/ui/FormDialog";
import { navigate } from "@/ui/router";
import { Switch } from "@/ui/Switch";
import { toast } from "@/ui/toast";

export const commandRows = [
  ["install", "Install"],
  ["test", "Test"],
  ["build", "Build"],
] as const;

/** Only what has been edited, so that a line which was left alone is not approved by saving. */
type Edits = Omit<In<"repos.reconfigure">, "repo">;

export function OnboardDialog({ onClose }: { onClose: () => void }) {
  const [repo, setRepo] = useState("");
  const [warm, setWarm] = useState(true);
  const [edits, setEdits] = useState<Edits>({});
  const known = useId();
  const projects = useOp("projects.list", {}).data?.items ?? [];
  const onboard = useAction("repos.onboard", {
    quiet: true,
    onSuccess({ id, warning }) {
      if (warning) toast.fault(new Error(warning));
      navigate({ page: "repositories", id });
    },
  });
  const submit = () =>
    onboard.mutate({ repo, ...edits, noResident: !warm, warmResidents: warm ? edits.warmResidents : undefined });
  return (
    <FormDialog
      title="Onboard a repository"
      verb="Onboard"
      width={560}
      placed={["repo", ...placed(warm)]}
      action={onboard}
      onSubmit={submit}
      onClose={onClose}
    >
      <Field
        label="Repository"
        hint="It is cloned, unless it is a project already."
        error={about(onboard.error, "repo")}
      >
        <Input autoFocus list={known} placeholder="OWNER/NAME" value={repo} onChange={(e) => setRepo(e.target.value)} />
      </Field>
      <datalist id={known}>{projects.map(({ id, repo }) => repo && <option key={id} value={repo} />)}</datalist>
      <div>
        <Switch checked={warm} onChange={setWarm}>
          Keep it warm
        </Switch>
      </div>
      <SettingsFields warm={warm} error={onboard.error} onEdit={(edit) => setEdits({ ...edits, ...edit })} />
    </FormDialog>
  );
}

export function ReconfigureDialog({ repo, onClose }: { repo: Onboarded; onClose: () => void }) {
  const [was] = useState(repo);
  const [edits, setEdits] = useState<Edits>({});
  const save = useAction("repos.reconfigure", {
    quiet: true,
    onSuccess({ warning }) {
      if (warning) toast.fault(new Error(warning));
      onClose();
    },
  });
  const submit = () => save.mutate({ repo: was.id, ...edits });
  return (
    <FormDialog
      title={`Reconfigure ${was.repo}`}
      verb="Save"
      width={560}
      placed={placed(was.warmResidents > 0)}
      action={save}
      onSubmit={submit}
      onClose={onClose}
    >
      <SettingsFields
        was={was}
        warm={was.warmResidents > 0}
        error={save.error}
        onEdit={(edit) => setEdits({ ...edits, ...edit })}
      />
    </FormDialog>
  );
}

const about = (error: Fault | null, field: string) => (error?.field === field ? error.message : undefined);

/** The fields that SettingsFields has in view. */
const placed = (warm: boolean) => [
  "ref",
  ...(warm ? ["warmResidents", "installSeconds"] : []),
  ...commandRows.map(([name]) => `commands.${name}`),
];

interface SettingsFieldsProps {
  was?: Onboarded;
  warm: boolean;
  error: Fault | null;
  onEdit: (edit: Edits) => void;
}

function SettingsFields({ was, warm, error, onEdit }: SettingsFieldsProps) {
  return (
    <>
      <div className="flex gap-3">
        <Field label="Branch" error={about(error, "ref")} className="flex-2">
          <Input
            placeholder="Its default branch"
            defaultValue={was?.ref}
            onChange={({ target }) => onEdit({ ref: target.value.trim() })}
          />
        </Field>
        <Field label="Warm residents" error={about(error, "warmResidents")} className={warm ? "flex-1" : "hidden"}>
          <Input
            type="number"
            min={1}
            defaultValue={was?.warmResidents ?? 1}
            onChange={({ target }) => onEdit({ warmResidents: Math.trunc(Number(target.value)) })}
          />
        </Field>
        <Field label="Minutes to install" error={about(error, "installSeconds")} className={warm ? "flex-1" : "hidden"}>
          <Input
            type="number"
            min={1}
            defaultValue={was ? was.installSeconds / 60 : 20}
            onChange={({ target }) => onEdit({ installSeconds: Math.round(60 * Number(target.value)) })}
          />
        </Field>
      </div>
      {commandRows.map(([name, label]) => (
        <Field key={name} label={label} error={about(error, `commands.${name}`)}>
          <Input
            className="mono"
            placeholder={was ? "None" : "Detected"}
            defaultValue={was?.commands[name]}
            onChange={({ target }) => onEdit({ [name]: was ? target.value : target.value || undefined })}
          />
        </Field>
      ))}
      <p className="text-muted text-sm">Typing a command approves it. A detected one waits for your approval.</p>
    </>
  );
}
