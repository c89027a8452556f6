import { CircleX, GitBranch } from "lucide-react";
import type { CIFilter } from "@/api";
import { FieldError, Input } from "@/ui/Field";
import { Switch } from "@/ui/Switch";
import type { SectionProps, Source } from "./source";

const blank: CIFilter = { branch: "", workflows: [], cancelled: false };
const anyOf = new Intl.ListFormat("en", { type: "disjunction" });
const branchOf = (branch: string, defaultBranch: string) => branch.trim() || defaultBranch || "the default branch";

export const ci: Source = {
  label: "CI fails on a branch",
  pitch: "A failed run starts a session that reads the log and fixes the cause.",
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
  ],
  when: ({ ci = blank }, defaultBranch) => (
    <>
      {ci.workflows.length > 0 ? <b>{anyOf.format(ci.workflows)}</b> : "a workflow"} fails
      {ci.cancelled && " or is cancelled"} on <b>{branchOf(ci.branch, defaultBranch)}</b>
    </>
  ),
  Section,
};

function Section({ filter: { ci = blank }, onChange, project, facts, errorAt }: SectionProps) {
  const set = (change: Partial<CIFilter>) => onChange({ kind: "ci", ci: { ...ci, ...change } });
  const toggle = (name: string) =>
    set({
      workflows: ci.workflows.includes(name) ? ci.workflows.filter((other) => other !== name) : [...ci.workflows, name],
    });
  const workflows = [...new Set([...(facts?.workflows ?? []), ...ci.workflows])];
  return (
    <>
      <div className="grid grid-cols-[76px_1fr] gap-y-2.5">
        <label htmlFor="branch" className="text-muted leading-7">
          Branch
        </label>
        <div className="flex items-center justify-between gap-4">
          <Input
            id="branch"
            name="filter.ci.branch"
            icon={GitBranch}
            className="flex-1"
            placeholder={`${facts?.defaultBranch || project.defaultBranch} (the default branch)`}
            aria-invalid={Boolean(errorAt("filter.ci.branch"))}
            value={ci.branch}
            onChange={(event) => set({ branch: event.target.value })}
          />
          <Switch checked={ci.cancelled} onChange={(cancelled) => set({ cancelled })}>
            <span title="A job that hangs ends as cancelled.">Also cancelled runs</span>
          </Switch>
        </div>
        <span className="text-muted leading-6">Workflows</span>
        <fieldset aria-label="Workflows" className="flex min-w-0 flex-wrap items-center gap-1.5">
          <Chip name="All" on={ci.workflows.length === 0} onClick={() => set({ workflows: [] })} />
          {workflows.map((name) => (
            <Chip key={name} name={name} on={ci.workflows.includes(name)} onClick={() => toggle(name)} />
          ))}
          {facts && workflows.length === 0 && (
            <span className="ml-1 text-muted text-sm">{project.repo} has no workflows yet.</span>
          )}
        </fieldset>
      </div>
      <FieldError error={errorAt("filter.ci.branch") ?? errorAt("filter.ci.workflows")} />
    </>
  );
}

function Chip({ name, on, onClick }: { name: string; on: boolean; onClick: () => void }) {
  return (
    <button
      type="button"
      aria-pressed={on}
      onClick={onClick}
      className="h-6 max-w-56 truncate rounded-full border border-line-strong px-2.5 font-medium text-muted text-sm hover:text-text aria-pressed:border-violet aria-pressed:bg-violet-soft aria-pressed:text-violet"
    >
      {name}
    </button>
  );
}
