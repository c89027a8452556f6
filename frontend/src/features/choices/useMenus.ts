import { useOp } from "@/api";
import type { Option } from "@/ui/SelectChip";
import { agentLabel, claudeName, effortLabel, modelLabel, providerOf } from "./labels";

/** What the engine has in force in a project, or outside any, and all that there is to pick from. */
export function useMenus(project: string | undefined, profile: string) {
  // The feed does not know when .switchboard.json changes, or when config.yaml is first made.
  const config = useOp("config.show", { channel: project }, { staleTime: 0 });
  const claude = useOp("profiles.inspect", { name: profile });
  const known = claude.data?.models ?? [];
  const modelName = (model: string) => modelLabel(model, known);

  const agents: Option<string>[] = (config.data?.agents ?? []).map(({ name, description }) => ({
    value: name,
    label: agentLabel(name),
    hint: description,
  }));
  const models: Option<string>[] = [
    ...known.map(({ value, description }) => ({ value, label: modelName(value), hint: description })),
    ...(config.data?.providers ?? []).flatMap(({ models, problem }) =>
      models.map((value) => ({ value, label: modelName(value), hint: problem })),
    ),
  ];
  /** Undefined for a model that claude does not list. Other providers are sent no effort. */
  const effortsOf = (model: string) =>
    providerOf(model) === "anthropic"
      ? known.find(({ value }) => value === (claudeName(model) || "default"))?.efforts
      : [];

  return { config, claude, agents, models, modelName, effortsOf };
}

export const effortOptions = (efforts: string[]) => efforts.map((value) => ({ value, label: effortLabel(value) }));
