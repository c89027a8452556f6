import { Cpu, Folder, Gauge, GitBranch, type LucideIcon, Shield, User } from "lucide-react";
import type { ReactNode } from "react";
import { type Choices, useOp } from "@/api";
import { type Option, SelectChip } from "@/ui/SelectChip";
import { Sentence } from "@/ui/Sentence";
import { effortLabel, modelLabel, modes, resolve, workspaces } from "./labels";

interface ChoiceChipsProps {
  value: Choices;
  /** Gets the whole new value, and the field that was picked. An inherited field is undefined. */
  onChange: (value: Choices, field: keyof Choices) => void;
  /** The project's defaults. With them, every chip offers to inherit. */
  defaults?: Choices;
  /** The chips to show, if not all. */
  only?: (keyof Choices)[];
  disabled?: boolean;
}

/** What a session runs with. Profile and effort appear only when there is something to choose. */
export function ChoiceChips({ value, onChange, defaults, only, disabled }: ChoiceChipsProps) {
  const resolved = resolve(value, defaults);
  const inherited = resolve({}, defaults);
  const profiles = (useOp("profiles.list", {}).data ?? []).filter(({ name }) => name);
  const agent = useOp("profiles.inspect", { name: resolved.profile });
  const models = agent.data?.models ?? [];
  const effortsOf = (name: string) => models.find((model) => model.value === (name || "default"))?.efforts;

  function pick(field: keyof Choices, picked: string) {
    const next: Choices = { ...value, [field]: picked || undefined };
    if (field === "model" && next.effort && effortsOf(resolve(next, defaults).model)?.includes(next.effort) === false) {
      next.effort = undefined;
    }
    onChange(next, field);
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
    const unset = defaults
      ? [{ value: "", label: "Project default", hint: name(inherited[field]) }]
      : inherited[field]
        ? []
        : [{ value: "", label: name("") }];
    return (
      <SelectChip
        label={label}
        icon={icon}
        value={defaults ? (value[field] ?? "") : resolved[field]}
        shown={name(resolved[field])}
        options={[...unset, ...choices]}
        onChange={(picked) => pick(field, picked)}
        note={note}
        disabled={disabled}
      />
    );
  }

  const profileOptions = profiles.map(({ name, dir }) => ({ value: name, label: name, hint: dir }));
  // Claude's own default is worth a row only where it overrides a model of the project's.
  const modelOptions = models
    .filter((model) => model.value !== "default" || inherited.model)
    .map((model) => ({ value: model.value, label: modelLabel(model.value, models), hint: model.description }));
  const effortOptions = (effortsOf(resolved.model) ?? []).map((effort) => ({
    value: effort,
    label: effortLabel(effort),
  }));
  const modelNote = agent.error ? (
    <Sentence text={agent.error.message} />
  ) : (
    agent.isPending && "Asking Claude for its models…"
  );

  return (
    <div className="flex min-w-0 flex-wrap items-center gap-1.5">
      {chip("workspace", "Workspace", resolved.workspace === "folder" ? Folder : GitBranch, workspaces)}
      {(profiles.length > 0 || resolved.profile) &&
        chip("profile", "Profile", User, profileOptions, (name) => name || "Default profile")}
      {chip("model", "Model", Cpu, modelOptions, (name) => modelLabel(name, models), modelNote)}
      {(effortOptions.length > 0 || resolved.effort) && chip("effort", "Effort", Gauge, effortOptions, effortLabel)}
      {chip("mode", "Mode", Shield, modes)}
    </div>
  );
}
