import { Plus } from "lucide-react";
import { useState } from "react";
import { useAction, useOp } from "@/api";
import { Button } from "@/ui/Button";
import { Section } from "@/ui/Page";
import { Loaded } from "@/ui/States";
import { ServerDialog } from "./ServerDialog";
import { ServerRow } from "./ServerRow";

export function Servers() {
  const [adding, setAdding] = useState(false);
  return (
    <Section title="MCP servers" hint="Servers that this computer’s triggers may listen to, and its macros may call.">
      <Loaded query={useOp("servers.list", {})}>
        {(servers) => (
          <div className="card divide-y">
            {servers.length > 0 && (
              <ul className="divide-y">
                {servers.map((server) => (
                  <ServerRow key={server.id} server={server} />
                ))}
              </ul>
            )}
            <Offers />
            <div className="flex items-center gap-6 px-4 py-3">
              <p className="flex-1 text-muted">
                {servers.length === 0 && "None yet. A server is a program on this computer or a web address."}
              </p>
              <Button icon={Plus} onClick={() => setAdding(true)}>
                Add server…
              </Button>
            </div>
          </div>
        )}
      </Loaded>
      {adding && <ServerDialog onClose={() => setAdding(false)} />}
    </Section>
  );
}

/** The servers that Claude Code has and Switchboard has not. */
function Offers() {
  const { data: offers = [] } = useOp("servers.offers", {}, { staleTime: 0 });
  const adopt = useAction("servers.adopt");
  if (offers.length === 0) return null;
  return (
    <div className="px-4 py-2.5">
      <p className="text-muted text-sm">Claude Code also has</p>
      <ul>
        {offers.map(({ id, name, target, from }) => (
          <li key={id} title={from} className="flex h-8 items-center gap-2">
            <span className="max-w-1/3 shrink-0 truncate font-medium">{name}</span>
            <span className="mono flex-1 truncate text-muted text-sm">{target}</span>
            <Button size="sm" aria-label={`Add ${name}`} onClick={() => adopt.mutate({ id })}>
              Add
            </Button>
          </li>
        ))}
      </ul>
    </div>
  );
}
