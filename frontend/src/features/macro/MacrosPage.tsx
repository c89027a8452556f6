import { ListChecks, Plus } from "lucide-react";
import { useState } from "react";
import { type MacroRun, type Trigger, useOp } from "@/api";
import { openMacroEditor } from "@/features/trigger/open";
import { TriggerCard } from "@/features/trigger/TriggerCard";
import { Ago } from "@/ui/Ago";
import { Button } from "@/ui/Button";
import { Page } from "@/ui/Page";
import { Pill } from "@/ui/Pill";
import { Link, navigate } from "@/ui/router";
import { Empty, Loaded } from "@/ui/States";
import { RunDialog } from "./dialogs";
import { outcomes } from "./kinds";

const page = 100;
const fewRuns = 10;

/** Every macro, and their runs. `id` is the run whose record is open. */
export function MacrosPage({ id }: { id?: string }) {
  const [limit, setLimit] = useState(page);
  const macros = useOp("macros.list", { limit }, { keepPrevious: true });
  const action = (
    <Button variant="primary" icon={Plus} onClick={openMacroEditor}>
      New macro
    </Button>
  );
  return (
    <Page title="Macros" action={action}>
      <Loaded query={macros}>
        {({ items, more }) =>
          items.length === 0 ? (
            <Empty icon={ListChecks} tone="violet" title="No macros yet">
              A macro runs a few steps when an MCP resource changes, at set times or when you ask: notify, call a tool,
              run a command, start a session. It needs no project.
            </Empty>
          ) : (
            <>
              {items.map((macro) => (
                <MacroCard key={macro.id} macro={macro} />
              ))}
              {more && <More onClick={() => setLimit(limit + page)} />}
              <Runs />
            </>
          )
        }
      </Loaded>
      {id && <RunDialog key={id} id={id} onClose={() => navigate({ page: "macros" })} />}
    </Page>
  );
}

function More({ onClick }: { onClick: () => void }) {
  return (
    <Button className="self-center" onClick={onClick}>
      Show more
    </Button>
  );
}

function MacroCard({ macro }: { macro: Trigger }) {
  const project = useOp("projects.get", { id: macro.projectId }, { enabled: macro.projectId !== "" }).data;
  return <TriggerCard trigger={macro} project={project} namesProject />;
}

function Runs() {
  const [limit, setLimit] = useState(fewRuns);
  return (
    <section className="mt-1 flex flex-col gap-1.5">
      <h2 className="font-semibold text-md">Recent runs</h2>
      <Loaded query={useOp("macros.runs", { limit }, { keepPrevious: true })}>
        {({ items, more }) =>
          items.length === 0 ? (
            <p className="text-muted">No macro has run yet.</p>
          ) : (
            <>
              <ol aria-label="Recent runs" className="card divide-y overflow-hidden">
                {items.map((run) => (
                  <RunRow key={run.id} run={run} />
                ))}
              </ol>
              {more && <More onClick={() => setLimit(limit + page)} />}
            </>
          )
        }
      </Loaded>
    </section>
  );
}

function RunRow({ run: { id, name, title, detail, state, createdAt } }: { run: MacroRun }) {
  return (
    <li>
      <Link
        to={{ page: "macros", id }}
        className="-outline-offset-2 flex h-[37px] items-center gap-3 px-3.5 hover:bg-text/2"
      >
        <span className="max-w-1/3 shrink-0 truncate font-medium">{name}</span>
        <span className="min-w-0 flex-1 truncate text-muted text-sm">
          {[title, detail].filter(Boolean).join(" · ")}
        </span>
        <Ago at={createdAt} className="shrink-0 text-muted text-sm" />
        <Pill tone={outcomes[state].tone}>{outcomes[state].label}</Pill>
      </Link>
    </li>
  );
}
