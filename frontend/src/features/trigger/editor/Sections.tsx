import type { ReactNode } from "react";
import { type Fault, type Project, type RepoFacts, type SourceKind, type TriggerDraft, triggerLimits } from "@/api";
import { count } from "@/ui/format";
import { onDemand } from "@/ui/onDemand";
import { Sentence } from "@/ui/Sentence";
import { Notice } from "@/ui/States";
import { sources } from "../sources";
import { Option } from "../sources/Option";
import { hasSession } from "../starts";
import { describeWrites, writeTags } from "../writes";
import { spends, toSave, worksInFolder } from "./draft";
import { describeBudget, Limits } from "./Limits";
import { OnGitHub } from "./OnGitHub";
import { SourcePicker } from "./SourcePicker";
import { Step, type StepProps } from "./Step";

const OnlyIf = onDemand(async () => (await import("./OnlyIf")).OnlyIf);

interface SectionsProps {
  draft: TriggerDraft;
  project?: Project;
  facts: { data?: RepoFacts; error: Fault | null };
  fault: Fault | null;
  errorAt: (field: string) => string | undefined;
  onChange: (change: Partial<TriggerDraft>) => void;
  onSource: (kind: SourceKind) => void;
  /** What it starts. */
  children: ReactNode;
}

/** The editor's numbered sections: those that the source and the kind of start call for. */
export function Sections({ draft, project, facts, fault, errorAt, onChange, onSource, children }: SectionsProps) {
  const { filter, onlyIf = [], mayWait } = draft;
  const source = sources[filter.kind];
  const saved = toSave(draft);
  const inFolder = worksInFolder(draft, project?.inForce.defaults ?? {});
  const budget = describeBudget(saved.budget);
  const faultIn = (...parts: string[]) => parts.some((part) => fault?.field?.startsWith(part));

  const sections: Record<string, Omit<StepProps, "number"> | false | undefined> = {
    source: {
      title: "When should it start?",
      children: (
        <>
          <SourcePicker value={filter.kind} project={project} macro={Boolean(draft.steps)} onChange={onSource} />
          {project && !project.repo && project.problem && (
            <p className="wrap-anywhere text-muted text-sm">
              <Sentence text={project.problem} />
            </p>
          )}
        </>
      ),
    },
    filter: filter.kind !== "hand" && {
      title: source.question,
      children: (
        <>
          <source.Section
            filter={filter}
            onChange={(filter) => onChange({ filter })}
            project={project}
            name={draft.name}
            stateLabels={hasSession(draft) ? Boolean(saved.writes?.stateLabels) : undefined}
            facts={facts.data}
            errorAt={errorAt}
          />
          {filter.ci && hasSession(draft) && (
            <Option
              label="One session for one problem"
              checked={Boolean(draft.oneProblem)}
              onChange={(on) => onChange({ oneProblem: on || undefined })}
            >
              Further failures join the session that is on them.
            </Option>
          )}
          {source.onGitHub && facts.error && (
            <Notice className="text-sm">
              <Sentence text={facts.error.message} />
            </Notice>
          )}
        </>
      ),
    },
    writes: filter.issues &&
      hasSession(draft) && {
        title: "What happens on GitHub?",
        summary: describeWrites(saved.writes),
        unfold: writeTags(draft.writes).length > 0,
        faulty: faultIn("writes."),
        children: (
          <OnGitHub
            issues={filter.issues}
            writes={draft.writes}
            onChange={(writes) => onChange({ writes })}
            errorAt={errorAt}
          />
        ),
      },
    onlyIf: {
      title: "Only if",
      summary: onlyIf.length > 0 ? count(onlyIf.length, "condition") : "Always",
      unfold: onlyIf.length > 0,
      faulty: faultIn("onlyIf"),
      children: (
        <OnlyIf value={onlyIf} source={filter.kind} onChange={(onlyIf) => onChange({ onlyIf })} errorAt={errorAt} />
      ),
    },
    starts: { title: project ? "What does it start?" : "What does it do?", children },
    // Jobs have fixed caps, and a run by hand passes every limit but the budget.
    limits: !draft.job &&
      (filter.kind !== "hand" || spends(draft)) && {
        title: "Limits",
        summary: [`${inFolder ? 1 : draft.atOnce} at a time`, `${mayWait} may wait`, ...budget].join(", "),
        unfold: draft.atOnce !== triggerLimits.atOnce || mayWait !== triggerLimits.mayWait || budget.length > 0,
        faulty: faultIn("atOnce", "mayWait", "budget"),
        children: <Limits draft={draft} inFolder={inFolder} onChange={onChange} errorAt={errorAt} />,
      },
  };
  return Object.entries(sections)
    .flatMap(([key, section]) => (section ? [{ key, section }] : []))
    .map(({ key, section }, i) => <Step key={key} number={i + 1} {...section} />);
}
