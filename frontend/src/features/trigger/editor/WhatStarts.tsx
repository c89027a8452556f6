import { ChevronDown, Sparkles } from "lucide-react";
import { type ReactNode, useState } from "react";
import { eventFields, type Pipeline, type Project, type TriggerDraft } from "@/api";
import { ChoiceChips } from "@/features/choices/ChoiceChips";
import { RulesEditor } from "@/features/choices/RulesEditor";
import type { StepsEditorProps } from "@/features/macro/editor/StepsEditor";
import { startsWork } from "@/features/macro/kinds";
import { RunChoices, runChips } from "@/features/pipeline/RunChoices";
import { Button } from "@/ui/Button";
import { Chevron } from "@/ui/Chevron";
import { count } from "@/ui/format";
import { Menu, MenuItem } from "@/ui/Menu";
import { onDemand } from "@/ui/onDemand";
import { sources } from "../sources";
import { fits, type Starter, starters } from "../starters";
import { FollowUp } from "./FollowUp";
import { JobFields } from "./JobFields";
import { PromptEditor } from "./PromptEditor";

const StepsEditor = onDemand(async () => (await import("@/features/macro/editor/StepsEditor")).StepsEditor);

interface WhatStartsProps {
  draft: TriggerDraft;
  project?: Project;
  pipelines: Pipeline[];
  test: StepsEditorProps["test"];
  onChange: (change: Partial<TriggerDraft>) => void;
  onStarter: (starter: Starter) => void;
  errorAt: (field: string) => string | undefined;
}

/** What the kind of start asks for. */
export function WhatStarts(props: WhatStartsProps) {
  const { draft, project, test, onChange, errorAt } = props;
  if (draft.job) return <JobFields {...props} />;
  if (!draft.steps) return project && <SessionFields {...props} project={project} />;
  return (
    <>
      <StepsEditor
        steps={draft.steps}
        source={draft.filter.kind}
        project={project}
        test={test}
        onChange={(steps) => onChange({ steps })}
        errorAt={errorAt}
      />
      {draft.steps.some(startsWork) && <Rules {...props} />}
    </>
  );
}

/** A session's prompt or a run's task, and what it runs with. */
function SessionFields(props: WhatStartsProps & { project: Project }) {
  const { draft, project, pipelines, onChange, onStarter, errorAt } = props;
  const { runs } = draft;
  const pipeline = pipelines.find(({ id }) => id === runs?.pipeline);
  return (
    <>
      <PromptEditor
        label={runs ? "Task" : "Prompt"}
        value={draft.prompt}
        fields={eventFields[draft.filter.kind].map((field) => `event.${field}`)}
        error={errorAt("prompt")}
        onChange={(prompt) => onChange({ prompt })}
      >
        <ChoiceChips
          only={runs && runChips}
          value={draft.choices}
          defaults={project.inForce.defaults}
          project={project.id}
          pipeline={runs?.pipeline}
          onChange={(choices) => onChange({ choices })}
        />
      </PromptEditor>
      {runs && (
        <p className="-mt-1 text-muted text-sm">
          {"This is the run’s Task: it fills {{task}} in the steps. A step’s own model comes first."}
        </p>
      )}
      {runs && pipeline && <RunChoices pipeline={pipeline} value={runs} onChange={(runs) => onChange({ runs })} />}
      {(project.repo !== "" || draft.followUps !== undefined) && (
        <FollowUp
          rounds={draft.followUps}
          error={errorAt("followUps")}
          onChange={(followUps) => onChange({ followUps })}
        />
      )}
      <Rules {...props}>
        <Menu
          trigger={
            <Button size="sm" variant="ghost" icon={Sparkles}>
              Ready-made prompts <ChevronDown size={12} />
            </Button>
          }
        >
          {starters.map((starter) => (
            <MenuItem
              key={starter.label}
              icon={sources[starter.kind].icon}
              disabled={!fits(starter, project)}
              onClick={() => onStarter(starter)}
            >
              {starter.label}
            </MenuItem>
          ))}
        </Menu>
      </Rules>
    </>
  );
}

/** What its sessions may do without asking. The children share the first line. */
function Rules({ draft, onChange, errorAt, children }: WhatStartsProps & { children?: ReactNode }) {
  const [rulesOpen, setRulesOpen] = useState(draft.rules.length > 0);
  if (errorAt("rules") && !rulesOpen) setRulesOpen(true);
  return (
    <>
      <div className="-mx-2 -my-1 flex justify-between text-muted">
        <Button size="sm" variant="ghost" aria-expanded={rulesOpen} onClick={() => setRulesOpen(!rulesOpen)}>
          May run without asking: {draft.rules.length ? count(draft.rules.length, "rule") : "no rules"}
          <Chevron open={rulesOpen} />
        </Button>
        {children}
      </div>
      {rulesOpen && (
        <>
          <p className="text-muted text-sm">
            Narrow rules keep sessions from waiting all day for you to allow the tests.
          </p>
          <RulesEditor value={draft.rules} onChange={(rules) => onChange({ rules })} error={errorAt("rules")} />
        </>
      )}
    </>
  );
}
