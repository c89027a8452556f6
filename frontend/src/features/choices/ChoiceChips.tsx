import { Bot, Cpu, Folder, Gauge, GitBranch, type LucideIcon, Shield, User } from "lucide-react";
import type { ReactNode } from "react";
import { type Choices, useOp } from "@/api";
import { type Option, SelectChip } from "@/ui/SelectChip";
import { Sentence } from "@/ui/Sentence";
import { agentLabel, effortLabel, inForce, modes, providerOf, resolve, told, workspaces } from "./labels";
import { effortOptions, useMenus } from "./useMenus";

interface ChoiceChipsProps {
  value: Choices;
  /** Gets the whole new value, and the field that was picked. An inherited field is undefined. */
  onChange: (value: Choices, field: keyof Choices) => void;
  /** The project's defaults. With them, every chip offers to inherit. */
  defaults?: Choices;
  /** The id of the project that the agent, model and effort are inherited in. */
  project?: string;
  /** The id of the pipeline that is to run, if one is. */
  pipeline?: string;
  /** Offers only the models of the present provider, which a conversation cannot leave. */
  sameProvider?: boolean;
  /** The chips to show, if not all. */
  only?: (keyof Choices)[];
  disabled?: boolean;
}

/** What a session runs with. Profile and effort appear only when there is something to choose. */
export function ChoiceChips(props: ChoiceChipsProps) {
  const { value, onChange, defaults, project, pipeline, sameProvider, only, disabled } = props;
  const local = resolve(value, defaults);
  const profiles = (useOp("profiles.list", {}).data ?? []).filter(({ name }) => name);
  const { config, claude, agents, models, modelName, effortsOf } = useMenus(project, local.profile);

  const roles = config.data?.agents ?? [];
  const role = pipeline
    ? (roles.find((each) => each.pipeline === pipeline) ?? roles[0])
    : roles.find(({ name }) => name === (value.agent || (defaults && config.data?.agent.value)));
  const inherited = defaults && role && { agent: config.data?.agent, model: role.model, effort: role.effort };
  const resolved: Required<Choices> = {
    ...local,
    agent: value.agent || told(inherited?.agent),
    model: value.model || told(inherited?.model),
    effort: value.effort || told(inherited?.effort),
  };

  function pick(field: keyof Choices, picked: string) {
    const next: Choices = { ...value, [field]: picked || undefined };
    if (
      field === "model" &&
      next.effort &&
      effortsOf(picked || told(inherited?.model))?.includes(next.effort) === false
    ) {
      next.effort = undefined;
    }
    // Their chips may be gone now, and a choice that cannot be seen must not count.
    const becomes = field === "agent" && roles.find(({ name }) => name === picked);
    if (becomes && (becomes.pipeline || becomes.pullRequest)) next.workspace = undefined;
    if (becomes && (becomes.pipeline || becomes.readOnly)) next.mode = undefined;
    onChange(next, field);
  }

  function unset(field: keyof Choices, name: (of: string) => string): Option<string>[] {
    if (field === "agent" || field === "model" || field === "effort") {
      const from = inherited?.[field];
      return [
        defaults ? { value: "", label: "Inherit", hint: from && inForce(from, name) } : { value: "", label: name("") },
      ];
    }
    const usual = resolve({}, defaults)[field];
    if (defaults) return [{ value: "", label: "Project default", hint: name(usual) }];
    return usual ? [] : [{ value: "", label: name("") }];
  }

  function chip(
    field: keyof Choices,
    label: string,
    icon: LucideIcon,
    choices: readonly Option<string>[],
    name = (of: string) => choices.find((option) => option.value === of)?.label ?? of,
    note?: ReactNode,
  ) {
    if (only && !only.includes(field)) return null;
    const leaves = field === "model" && sameProvider && providerOf(resolved.model) !== "anthropic";
    return (
      <SelectChip
        label={label}
        icon={icon}
        value={defaults ? (value[field] ?? "") : resolved[field]}
        shown={name(resolved[field])}
        unset={!resolved[field]}
        options={[...(leaves ? [] : unset(field, name)), ...choices]}
        onChange={(picked) => pick(field, picked)}
        note={note}
        disabled={disabled}
      />
    );
  }

  const profileOptions = profiles.map(({ name, dir }) => ({ value: name, label: name, hint: dir }));
  const reachable = models.filter(({ value }) => !sameProvider || providerOf(value) === providerOf(resolved.model));
  // Claude's own default is worth a row only where it overrides an inherited model.
  const modelOptions = reachable.filter(({ value }) => value !== "default" || told(inherited?.model));
  const efforts = effortOptions(effortsOf(resolved.model) ?? []);
  const trouble = config.error ?? claude.error;
  const modelNote = trouble ? (
    <Sentence text={trouble.message} />
  ) : claude.isPending ? (
    "Asking Claude for its models…"
  ) : (
    reachable.length < models.length && "Another provider needs a new session."
  );
  const ownsSteps = defaults && role?.pipeline;

  return (
    <div className="flex min-w-0 flex-wrap items-center gap-1.5">
      {chip("agent", "Agent", Bot, agents, agentLabel)}
      {!ownsSteps &&
        !role?.pullRequest &&
        chip("workspace", "Workspace", resolved.workspace === "folder" ? Folder : GitBranch, workspaces)}
      {(profiles.length > 0 || resolved.profile) &&
        chip("profile", "Profile", User, profileOptions, (name) => name || "Default profile")}
      {chip("model", "Model", Cpu, modelOptions, modelName, modelNote)}
      {(efforts.length > 0 || resolved.effort) && chip("effort", "Effort", Gauge, efforts, effortLabel)}
      {!ownsSteps && !role?.readOnly && chip("mode", "Mode", Shield, modes)}
    </div>
  );
}
