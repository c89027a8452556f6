import { ChevronDown, Sparkles } from "lucide-react";
import { useState } from "react";
import { eventFields } from "@/api";
import { ChoiceChips } from "@/features/choices/ChoiceChips";
import { RulesEditor } from "@/features/choices/RulesEditor";
import { RunChoices, runChips } from "@/features/pipeline/RunChoices";
import { Button } from "@/ui/Button";
import { Chevron } from "@/ui/Chevron";
import { count } from "@/ui/format";
import { Menu, MenuItem } from "@/ui/Menu";
import { sources } from "../sources";
import { fits, type Starter, starters } from "../starters";
import { FollowUp } from "./FollowUp";
import { PromptEditor } from "./PromptEditor";
import { Starts, type StartsProps } from "./Starts";

interface WhatStartsProps extends StartsProps {
  onStarter: (starter: Starter) => void;
}

/** A session or a pipeline, its prompt, what it runs with, and what it may do without asking. */
export function WhatStarts(props: WhatStartsProps) {
  const { draft, project, pipelines, onChange, onStarter, errorAt } = props;
  const { runs } = draft;
  const pipeline = pipelines.find(({ id }) => id === runs?.pipeline);
  const [rulesOpen, setRulesOpen] = useState(draft.rules.length > 0);
  if (errorAt("rules") && !rulesOpen) setRulesOpen(true);
  return (
    <>
      <Starts {...props} />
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
      <div className="-mx-2 -my-1 flex justify-between text-muted">
        <Button size="sm" variant="ghost" aria-expanded={rulesOpen} onClick={() => setRulesOpen(!rulesOpen)}>
          May run without asking: {draft.rules.length ? count(draft.rules.length, "rule") : "no rules"}
          <Chevron open={rulesOpen} />
        </Button>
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
