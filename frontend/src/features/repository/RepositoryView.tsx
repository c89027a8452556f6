import { ArrowLeft, Folder, Play, SlidersHorizontal, Trash2 } from "lucide-react";
import { useState } from "react";
import { type CommandName, type Onboarded, type RepoRun, useAction, useOp } from "@/api";
import { Output } from "@/features/session/conversation/Output";
import { Button } from "@/ui/Button";
import { bytes } from "@/ui/format";
import { Menu, MenuItem, MenuSeparator } from "@/ui/Menu";
import { Page, Row, Section } from "@/ui/Page";
import { Pill } from "@/ui/Pill";
import { Link, navigate } from "@/ui/router";
import { Sentence } from "@/ui/Sentence";
import { Loaded, Notice } from "@/ui/States";
import { Revealed } from "@/ui/text/Revealed";
import { OffboardDialog } from "./PlanDialogs";
import { atCommit, DiskGauge, RepoPill } from "./parts";
import { ResidentRow } from "./ResidentRow";
import { commandRows, ReconfigureDialog } from "./SettingsDialogs";

export function RepositoryView({ id }: { id: string }) {
  const query = useOp("repos.get", { repo: id });
  return <Loaded query={query}>{(repo) => <Detail repo={repo} />}</Loaded>;
}

const noticeTones = { onboarding: "blue", warm: "amber", cold: "amber", degraded: "amber", failed: "red" } as const;

function Detail({ repo }: { repo: Onboarded }) {
  const [dialog, setDialog] = useState<"reconfigure" | "offboard">();
  const close = () => setDialog(undefined);
  const kept = repo.residents.reduce((sum, { state, bytes }) => sum + (state === "warm" ? bytes : 0), 0);
  const actions = (
    <>
      <span role="status" className="flex shrink-0">
        <RepoPill repo={repo} />
      </span>
      <Button icon={SlidersHorizontal} onClick={() => setDialog("reconfigure")}>
        Reconfigure…
      </Button>
      <Menu>
        <MenuItem icon={Folder} onClick={() => navigate({ page: "project", id: repo.id, tab: "sessions" })}>
          Open the project
        </MenuItem>
        <MenuSeparator />
        <MenuItem danger icon={Trash2} onClick={() => setDialog("offboard")}>
          Offboard…
        </MenuItem>
      </Menu>
    </>
  );
  return (
    <Page title={repo.repo} subtitle={atCommit(repo.ref, repo.sha)} action={actions}>
      <Link to={{ page: "repositories" }} className="flex items-center gap-1 self-start text-muted hover:underline">
        <ArrowLeft size={13} /> All repositories
      </Link>
      {repo.reason && (
        <Notice
          tone={repo.state === "onboarding" && !repo.busy ? "amber" : noticeTones[repo.state]}
          className="max-w-3xl"
        >
          <Sentence text={repo.reason} />
        </Notice>
      )}
      <Section
        title="Commands"
        hint={repo.toolchain && `Detected: ${repo.toolchain}. A line that you type comes first.`}
      >
        <ul aria-label="Commands" className="card divide-y">
          {commandRows.map(([name, label]) => (
            <CommandRow key={name} repo={repo} name={name} label={label} />
          ))}
        </ul>
      </Section>
      <Section
        title="Residents"
        hint={
          repo.warmResidents > 0
            ? `${repo.warmResidents} requested, ${repo.residents.length} registered. When a session takes a resident’s worktree, the resident warms another.`
            : "None: each session checks out and installs for itself. To keep one warm, offboard it and onboard it again."
        }
      >
        {repo.residents.length > 0 && (
          <ul aria-label="Residents" className="card divide-y">
            {repo.residents.map((resident) => (
              <ResidentRow key={resident.number} repo={repo} resident={resident} />
            ))}
          </ul>
        )}
      </Section>
      <Section title="Disk">
        <div className="card">
          <Row
            label={`${(repo.disk.free / 2 ** 30).toFixed(1)} GiB free`}
            hint={kept > 0 && `Its warm worktrees take ${bytes(kept)}.`}
          >
            <DiskGauge disk={repo.disk} short={repo.state === "degraded"} className="w-28" />
          </Row>
        </div>
      </Section>
      {dialog === "reconfigure" && <ReconfigureDialog repo={repo} onClose={close} />}
      {dialog === "offboard" && <OffboardDialog repo={repo} onClose={close} />}
    </Page>
  );
}

function CommandRow({ repo, name, label }: { repo: Onboarded; name: CommandName; label: string }) {
  const line = repo.commands[name];
  const waits = repo.unapproved.includes(name);
  const approve = useAction("projects.approve");
  const run = useAction(name === "build" ? "repos.build" : "repos.test");
  const runnable = name !== "install" && repo.warmResidents > 0 && line && line !== "true" && !waits;
  return (
    <li aria-label={label} className="px-4 py-2.5">
      <div className="flex min-h-6 items-center gap-3">
        <span className="w-12 shrink-0 font-medium">{label}</span>
        <p className="wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap">
          <code className="mono">
            <Revealed text={line} />
          </code>
          <span className="text-muted">{line === "true" ? " does nothing" : !line && "None"}</span>
        </p>
        {waits && (
          <>
            <Pill tone="amber">Awaits approval</Pill>
            <Button
              size="sm"
              busy={approve.isPending}
              onClick={() => approve.mutate({ id: repo.id, command: name, line })}
            >
              Approve
            </Button>
          </>
        )}
        {runnable && (
          <Button size="sm" icon={Play} busy={run.isPending} onClick={() => run.mutate({ repo: repo.id })}>
            Run
          </Button>
        )}
      </div>
      {run.data && <Outcome run={run.data} />}
    </li>
  );
}

function Outcome({ run }: { run: RepoRun }) {
  return (
    <div className="mt-2 flex flex-col gap-1.5">
      <p role="status" className={run.failed ? "text-red" : "text-green"}>
        <Sentence text={run.message} />
      </p>
      <Output result={run} />
    </div>
  );
}
