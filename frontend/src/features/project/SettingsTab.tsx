import { useState } from "react";
import { type CommandName, call, type Project, queryClient, type UpdateProject, useAction, useOp } from "@/api";
import { ApprovalPanel } from "@/features/approval/ApprovalPanel";
import { ChoiceChips } from "@/features/choices/ChoiceChips";
import { effortLabel, modelLabel } from "@/features/choices/labels";
import { ScopeEditor } from "@/features/defaults/ScopeEditor";
import { Button } from "@/ui/Button";
import { Confirm } from "@/ui/Confirm";
import { FieldError } from "@/ui/Field";
import { Row, Section } from "@/ui/Page";
import { navigate } from "@/ui/router";
import { SavedField } from "@/ui/SavedField";
import { Sentence } from "@/ui/Sentence";
import { Notice } from "@/ui/States";
import { toast } from "@/ui/toast";
import { OfferedCommand } from "./OfferedCommand";

const commands: { name: CommandName; label: string; hint: string; example: string }[] = [
  { name: "install", label: "Install", hint: "Runs in every new worktree.", example: "npm ci" },
  { name: "test", label: "Test", hint: "Proves a run’s work. Also in a session’s Changes.", example: "npm test" },
  { name: "build", label: "Build", hint: "Run it from a session’s Changes.", example: "npm run build" },
];

export function SettingsTab({ project }: { project: Project }) {
  const { id, inForce } = project;
  // The feed does not know when .switchboard.json changes.
  useOp("projects.get", { id }, { staleTime: 0 });
  const { model, effort } = inForce.shared;
  const shared = [model && modelLabel(model), effort && effortLabel(effort)].filter(Boolean).join(" · ");
  async function update(parts: Omit<UpdateProject, "id">) {
    queryClient.setQueryData(["projects.get", { id }], await call("projects.update", { id, ...parts }));
  }
  async function saveCommand(name: CommandName, line: string) {
    const latest = await call("projects.get", { id });
    await update({ commands: { ...latest.commands, [name]: line } });
  }

  return (
    <>
      {[project.problem, inForce.problem].map(
        (problem) =>
          problem && (
            <Notice key={problem} className="max-w-3xl">
              <Sentence text={problem} />
            </Notice>
          ),
      )}
      <Section title="Project">
        <div className="card divide-y">
          <SavedField label="Name" value={project.name} save={(name) => update({ name })} />
          <SavedField label="Folder" value={project.path} save={(path) => update({ path })} />
        </div>
      </Section>
      <Section
        title="Defaults"
        hint="What new sessions and triggers run with, unless they or your own settings pick something else."
      >
        <div className="card mb-2 px-4 py-3">
          <ChoiceChips
            only={["workspace", "profile", "mode"]}
            value={{ ...project.defaults, agent: undefined }}
            onChange={(choices) =>
              update({ defaults: { ...choices, agent: project.defaults.agent } }).catch(toast.fault)
            }
          />
          {shared && (
            <p className="wrap-anywhere mt-2 text-muted text-sm">
              From .switchboard.json, unless you pick your own below: {shared}
            </p>
          )}
        </div>
        <ScopeEditor project={id} profile={project.defaults.profile} />
      </Section>
      <Section title="Commands" hint="Shell lines that run in a session’s workspace.">
        <div className="card divide-y">
          {commands.map(({ name, label, hint, example }) => (
            <div key={name}>
              <SavedField
                mono
                label={label}
                hint={hint}
                placeholder={inForce.offered[name] ? "Type a line to use instead" : `Such as ${example}`}
                value={project.commands[name]}
                save={(line) => saveCommand(name, line)}
              />
              <OfferedCommand project={project} name={name} />
            </div>
          ))}
        </div>
      </Section>
      <Section
        title="What the repository runs"
        hint="Its agent settings and git hooks run only after you have approved them."
      >
        <ApprovalPanel project={id} />
      </Section>
      <Remove project={project} />
    </>
  );
}

function Remove({ project }: { project: Project }) {
  const [asking, setAsking] = useState(false);
  const remove = useAction("projects.remove", {
    quiet: true,
    async onSuccess() {
      // Home picks a project from the sidebar's list, so that must have lost this one first.
      await queryClient.refetchQueries({ queryKey: ["app.sidebar"] });
      navigate({ page: "home" }, { replace: true });
    },
  });
  return (
    <div className="card max-w-3xl">
      <Row label="Remove this project" hint="Its folder and its branches stay on this computer.">
        <Button
          variant="danger"
          onClick={() => {
            remove.reset();
            setAsking(true);
          }}
        >
          Remove…
        </Button>
      </Row>
      <Confirm
        open={asking}
        danger
        title={`Remove ${project.name}?`}
        action="Remove project"
        busy={remove.isPending}
        onConfirm={() => remove.mutate({ id: project.id })}
        onClose={() => setAsking(false)}
      >
        <p className="not-last:mb-2">
          Switchboard forgets its triggers and its sessions, and you cannot undo that. Its folder and its branches stay.
        </p>
        <FieldError error={remove.error?.message} />
      </Confirm>
    </div>
  );
}
