import { CircleX, GitBranch } from "lucide-react";
import type { CIFilter } from "@/api";
import { FieldError, Input } from "@/ui/Field";
import { Chip, toggled } from "./Chip";
import { Option } from "./Option";
import type { SectionProps, Source } from "./source";

const blank: CIFilter = { branch: "", workflows: [], cancelled: false };
const anyOf = new Intl.ListFormat("en", { type: "disjunction" });
const branchOf = (branch: string, defaultBranch: string) => branch.trim() || defaultBranch || "the default branch";

export const ci: Source = {
  label: "CI fails on a branch",
  onGitHub: true,
  icon: CircleX,
  question: "Which runs?",
  filter: { kind: "ci", ci: blank },
  prompt: "Find out why {{event.workflow}} fails on {{event.branch}} and fix the cause. Do not weaken the tests.",
  baseline: "Runs that have failed are marked as seen. Only new ones start a session.",
  name: ({ ci = blank }, defaultBranch) => `CI fails on ${branchOf(ci.branch, defaultBranch)}`,
  tags: ({ ci = blank }) => [
    ...(ci.branch ? [ci.branch] : []),
    ...(ci.workflows.length > 3 ? [`${ci.workflows.length} workflows`] : ci.workflows),
    ...(ci.cancelled ? ["also cancelled"] : []),
    ...(ci.mine ? ["only my commits"] : []),
  ],
  when: ({ ci = blank }, defaultBranch) => (
    <>
      When {ci.workflows.length > 0 ? <b>{anyOf.format(ci.workflows)}</b> : "a workflow"} fails
      {ci.cancelled && " or is cancelled"} on <b>{branchOf(ci.branch, defaultBranch)}</b>
      {ci.mine && (
        <>
          {" "}
          for <b>a commit of yours</b>
        </>
      )}
    </>
  ),
  Section,
};

function Section({ filter: { ci = blank }, onChange, project, facts, errorAt }: SectionProps) {
  const set = (change: Partial<CIFilter>) => onChange({ kind: "ci", ci: { ...ci, ...change } });
  const toggle = (name: string) => set({ workflows: toggled(ci.workflows, name) });
  const workflows = [...new Set([...(facts?.workflows ?? []), ...ci.workflows])];
  return (
    <>
      <div className="grid grid-cols-[76px_1fr] gap-y-2.5">
        <label htmlFor="branch" className="text-muted leading-7">
          Branch
        </label>
        <Input
          id="branch"
          name="filter.ci.branch"
          icon={GitBranch}
          placeholder={`${facts?.defaultBranch || project?.defaultBranch} (the default branch)`}
          aria-invalid={Boolean(errorAt("filter.ci.branch"))}
          value={ci.branch}
          onChange={(event) => set({ branch: event.target.value })}
        />
        <span className="text-muted leading-6">Workflows</span>
        <fieldset aria-label="Workflows" className="flex min-w-0 flex-wrap items-center gap-1.5">
          <Chip text="All" on={ci.workflows.length === 0} onClick={() => set({ workflows: [] })} />
          {workflows.map((name) => (
            <Chip key={name} text={name} on={ci.workflows.includes(name)} onClick={() => toggle(name)} />
          ))}
          {facts && workflows.length === 0 && (
            <span className="ml-1 text-muted text-sm">{project?.repo} has no workflows yet.</span>
          )}
        </fieldset>
      </div>
      <FieldError error={errorAt("filter.ci.branch") ?? errorAt("filter.ci.workflows")} />
      <Option label="Only my commits" checked={Boolean(ci.mine)} onChange={(mine) => set({ mine: mine || undefined })}>
        {ci.mine
          ? `Only runs that ${facts ? `@${facts.login}` : "you"} set off.`
          : "For a team, so that one computer takes each failure."}
      </Option>
      <Option label="Also cancelled runs" checked={ci.cancelled} onChange={(cancelled) => set({ cancelled })}>
        A job that hangs ends as cancelled.
      </Option>
    </>
  );
}
