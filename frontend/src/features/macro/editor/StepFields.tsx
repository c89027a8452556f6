import { FolderGit2, Workflow, Wrench } from "lucide-react";
import { type MacroStep, type Project, useOp } from "@/api";
import { ChoiceChips } from "@/features/choices/ChoiceChips";
import { pipelineOptions, RunChoices, runChips, startOf } from "@/features/pipeline/RunChoices";
import { ResourcePicker } from "@/features/server/ResourcePicker";
import { ServerPicker } from "@/features/server/ServerPicker";
import { PromptEditor } from "@/features/trigger/editor/PromptEditor";
import { FieldError, Input } from "@/ui/Field";
import { SelectChip } from "@/ui/SelectChip";
import { Line, Lines, List } from "./inputs";

interface StepFieldsProps {
  step: MacroStep;
  /** What faults call it by, such as steps[0]. */
  at: string;
  /** The macro's own project. */
  project?: Project;
  values: string[];
  onChange: (change: Partial<MacroStep>) => void;
  errorAt: (field: string) => string | undefined;
}

type TextField = "title" | "body" | "url" | "command" | "stdin" | "dir" | "arguments";

function bind({ step, at, onChange, errorAt }: StepFieldsProps, field: TextField, label: string) {
  return {
    "aria-label": label,
    "aria-invalid": Boolean(errorAt(field)),
    name: `${at}.${field}`,
    value: step[field] ?? "",
    onChange: ({ target }: { target: { value: string } }) => onChange({ [field]: target.value }),
  };
}

/** What one kind of step asks for. A control with `data-values` takes {{…}}. */
export function StepFields(props: StepFieldsProps) {
  const { step, at, onChange, errorAt } = props;
  switch (step.kind) {
    case "notify":
      return (
        <>
          <Line label="Title" error={errorAt("title")}>
            <Input data-values {...bind(props, "title", "Title")} />
          </Line>
          <Line label="Text" error={errorAt("body")}>
            <Input data-values placeholder="Optional" {...bind(props, "body", "Text")} />
          </Line>
        </>
      );
    case "read":
      return (
        <ResourcePicker
          value={{ server: step.server ?? "", resource: step.resource ?? "" }}
          onChange={onChange}
          fields={{ server: `${at}.server`, resource: `${at}.resource`, expression: "" }}
          errorAt={(field) => errorAt(field.slice(at.length + 1))}
        />
      );
    case "call":
      return <CallFields {...props} />;
    case "command":
      return <CommandFields {...props} />;
    case "open":
      return (
        <Line label="Address" error={errorAt("url")}>
          <Input data-values className="mono" placeholder="https://" {...bind(props, "url", "Address")} />
        </Line>
      );
    default:
      return <WorkFields {...props} />;
  }
}

/** An object with a tool's required arguments, to be filled in. */
function skeleton(schema: string): string {
  try {
    const { required }: { required?: string[] } = JSON.parse(schema);
    return JSON.stringify(Object.fromEntries((required ?? []).map((name) => [name, ""])), null, 2);
  } catch {
    return "";
  }
}

function CallFields(props: StepFieldsProps) {
  const { step, onChange, errorAt } = props;
  const { server = "" } = step;
  const { data: tools = [], error, isPending } = useOp("servers.tools", { server }, { enabled: server !== "" });
  const find = (name?: string) => tools.find((tool) => tool.name === name);
  function pick(name: string) {
    const untouched = !step.arguments || step.arguments === skeleton(find(step.tool)?.schema ?? "");
    onChange({ tool: name, ...(untouched && { arguments: skeleton(find(name)?.schema ?? "") }) });
  }
  return (
    <>
      <Line label="Server" error={errorAt("server")}>
        <ServerPicker value={server} onChange={(server) => onChange({ server })} />
      </Line>
      <Line label="Tool" error={errorAt("tool")}>
        <div className="flex h-7 items-center">
          <SelectChip
            label="Tool"
            icon={Wrench}
            value={step.tool ?? ""}
            shown={step.tool || "Pick one"}
            disabled={!server}
            options={tools.map(({ name }) => ({ value: name, label: name }))}
            note={isPending ? "Asking the server…" : tools.length === 0 && "It lists no tools."}
            onChange={pick}
          />
        </div>
        <p className="wrap-anywhere line-clamp-2 text-muted text-sm empty:hidden">
          {error?.message ?? find(step.tool)?.description}
        </p>
      </Line>
      <Line label="Arguments" error={errorAt("arguments")}>
        <Lines
          data-values
          className="mono"
          placeholder={'{"text": "{{event.title}}"}'}
          {...bind(props, "arguments", "Arguments")}
        />
      </Line>
    </>
  );
}

function CommandFields(props: StepFieldsProps) {
  const { step, at, project, onChange, errorAt } = props;
  return (
    <>
      <Line label="Program" error={errorAt("command")}>
        <Input
          className="mono"
          placeholder="Its name or path. No shell reads it."
          {...bind(props, "command", "Program")}
        />
      </Line>
      <Line label="Arguments" error={errorAt("args")}>
        <List
          noun="Argument"
          name={`${at}.args`}
          placeholder="One argument, without quotes"
          items={step.args ?? []}
          onChange={(args) => onChange({ args })}
        />
      </Line>
      <Line label="Variables" error={errorAt("env")}>
        <List
          noun="Variable"
          name={`${at}.env`}
          placeholder="NAME={{event.title}}"
          items={step.env ?? []}
          onChange={(env) => onChange({ env })}
        />
      </Line>
      <Line label="Input" error={errorAt("stdin")}>
        <Lines data-values className="mono py-1!" placeholder="Standard input" {...bind(props, "stdin", "Input")} />
      </Line>
      <Line label="Folder" error={errorAt("dir")}>
        <Input className="mono" placeholder={project?.path ?? "~"} {...bind(props, "dir", "Folder")} />
      </Line>
    </>
  );
}

function WorkFields({ step, at, project: own, values, onChange, errorAt }: StepFieldsProps) {
  const projects = useOp("projects.list", { limit: 1000 }).data?.items ?? [];
  const project = projects.find(({ id }) => id === (step.project || own?.id));
  const isRun = step.kind === "pipeline";
  const pipelines = useOp("pipelines.list", { project: project?.id }, { enabled: isRun }).data ?? [];
  const pipeline = pipelines.find(({ id }) => id === step.pipeline);
  const runs = { pipeline: step.pipeline ?? "", unattended: step.unattended, autoPush: step.autoPush };
  const choiceError = ["workspace", "agent", "model", "effort", "mode"].map((part) => errorAt(`choices.${part}`));
  return (
    <>
      <div className="flex items-center gap-2">
        <SelectChip
          label="Project"
          icon={FolderGit2}
          value={project?.id ?? ""}
          shown={project?.name ?? "Pick a project"}
          options={projects.map(({ id, name }) => ({ value: id, label: name }))}
          note={projects.length === 0 && "No projects yet."}
          onChange={(project) => onChange({ project })}
        />
        {isRun && (
          <SelectChip
            label="Pipeline"
            icon={Workflow}
            value={runs.pipeline}
            shown={pipeline?.name ?? "Pick a pipeline"}
            options={pipelineOptions(pipelines, project ?? { repo: "" })}
            onChange={(id) => {
              const next = pipelines.find((each) => each.id === id);
              if (next) onChange(startOf(next, runs));
            }}
          />
        )}
      </div>
      <FieldError error={errorAt("project") ?? errorAt("pipeline") ?? choiceError.find(Boolean)} />
      <PromptEditor
        label={isRun ? "Task" : "Prompt"}
        name={`${at}.prompt`}
        value={step.prompt ?? ""}
        fields={values}
        error={errorAt("prompt")}
        onChange={(prompt) => onChange({ prompt })}
      >
        <ChoiceChips
          only={isRun ? runChips : undefined}
          value={step.choices ?? {}}
          defaults={project?.inForce.defaults ?? {}}
          project={project?.id}
          pipeline={step.pipeline}
          onChange={(choices) => onChange({ choices })}
        />
      </PromptEditor>
      {pipeline && <RunChoices pipeline={pipeline} value={runs} onChange={onChange} />}
    </>
  );
}
