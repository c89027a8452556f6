import { Bot, Cpu, Gauge } from "lucide-react";
import { useState } from "react";
import { type ConfigInForce, call, type SetDefaults } from "@/api";
import { agentLabel, effortLabel, inForce } from "@/features/choices/labels";
import { effortOptions, useMenus } from "@/features/choices/useMenus";
import { Button } from "@/ui/Button";
import { Confirm } from "@/ui/Confirm";
import { Row } from "@/ui/Page";
import { SavedField } from "@/ui/SavedField";
import { SelectChip } from "@/ui/SelectChip";
import { Sentence } from "@/ui/Sentence";
import { Loading, Notice } from "@/ui/States";
import { toast } from "@/ui/toast";
import { Instructions } from "./Instructions";

const inherit = { value: "", label: "Inherit" };
// No model's name has a space.
const another = { value: "another model", label: "Another model…" };

/** Edits a project's defaults, or else the user's own. Each row says what is in force, and where that comes from. */
export function ScopeEditor({ project, profile = "" }: { project?: string; profile?: string }) {
  const menus = useMenus(project, profile);
  const { data, error, refetch } = menus.config;
  const problem = data?.problem ?? error?.message;
  return (
    <div className="flex flex-col gap-2">
      {problem && (
        <div role="alert">
          <Notice tone="red" action={error && <Button onClick={() => refetch()}>Try again</Button>}>
            <Sentence text={problem} />
          </Notice>
        </div>
      )}
      {data?.refusal && (
        <Notice>
          <Sentence text={`A start with these defaults would be refused. ${data.refusal}`} />
        </Notice>
      )}
      {data ? <Rows channel={project} config={data} menus={menus} /> : !error && <Loading />}
    </div>
  );
}

interface RowsProps {
  channel?: string;
  config: ConfigInForce;
  menus: ReturnType<typeof useMenus>;
}

function Rows({ channel, config, menus: { agents, models, modelName } }: RowsProps) {
  const own = channel ? config.channelSettings : config.me;
  /** The agent whose model is being typed. The empty name stands for all. */
  const [typing, setTyping] = useState<string>();
  const [clearing, setClearing] = useState(false);
  const set = (change: SetDefaults) =>
    channel ? call("channels.set", { channel, ...change }) : call("config.set", change);
  const instruct = (text: string) =>
    channel ? call("channels.instructions", { channel, text }) : call("config.instructions", { text });
  const clear = () => (channel ? call("channels.clear", { channel }) : call("config.clear", {}));
  const modelOf = (agent: string) => (agent ? own.models?.[agent] : own.model) ?? "";
  const setModel = (agent: string, model: string) => set(agent ? { models: { [agent]: model } } : { model });

  function chips(agent: string) {
    const model = modelOf(agent);
    return (
      <div className="flex shrink-0 gap-1.5">
        <SelectChip
          label={agent ? `${agentLabel(agent)} model` : "Model"}
          icon={Cpu}
          value={model}
          shown={model ? modelName(model) : undefined}
          options={[inherit, ...models, another]}
          onChange={(picked) => {
            setTyping(picked === another.value ? agent : undefined);
            if (picked !== another.value) setModel(agent, picked).catch(toast.fault);
          }}
        />
        <SelectChip
          label={agent ? `${agentLabel(agent)} effort` : "Effort"}
          icon={Gauge}
          value={(agent ? own.efforts?.[agent] : own.effort) ?? ""}
          options={[inherit, ...effortOptions(config.efforts)]}
          onChange={(effort) => set(agent ? { efforts: { [agent]: effort } } : { effort }).catch(toast.fault)}
        />
      </div>
    );
  }
  const typed = (agent: string) =>
    typing === agent && (
      <SavedField
        mono
        label="Model’s name"
        hint="As provider/model."
        placeholder="openrouter/openai/gpt-5"
        value={modelOf(agent)}
        save={(model) => setModel(agent, model)}
      />
    );

  return (
    <div className="card divide-y">
      <Row label="Agent" hint={inForce(config.agent, agentLabel)}>
        <SelectChip
          label="Default agent"
          icon={Bot}
          value={own.agent ?? ""}
          options={[inherit, ...agents]}
          onChange={(agent) => set({ agent }).catch(toast.fault)}
        />
      </Row>
      <Row label="Every agent" hint="Unless it has its own below.">
        {chips("")}
      </Row>
      {typed("")}
      {config.agents.map(({ name, model, effort }) => (
        <div key={name}>
          <Row label={agentLabel(name)} hint={`${inForce(model, modelName)} · ${inForce(effort, effortLabel)}`}>
            {chips(name)}
          </Row>
          {typed(name)}
        </div>
      ))}
      <Instructions value={own.instructions ?? ""} save={instruct} />
      {Object.keys(own).length > 0 && (
        <Row
          label={channel ? "Clear this project’s defaults" : "Clear your defaults"}
          hint="The next layer shows through."
        >
          <Button onClick={() => setClearing(true)}>Clear…</Button>
        </Row>
      )}
      <Confirm
        open={clearing}
        danger
        title="Clear these defaults?"
        action="Clear"
        onConfirm={() => clear().then(() => setClearing(false), toast.fault)}
        onClose={() => setClearing(false)}
      >
        The agent, models, efforts and instructions that are set here are dropped.
      </Confirm>
    </div>
  );
}
