import { ChevronDown, Sparkles } from "lucide-react";
import { useState } from "react";
import { eventFields, type Project, type TriggerDraft } from "@/api";
import { ChoiceChips } from "@/features/choices/ChoiceChips";
import { RulesEditor } from "@/features/choices/RulesEditor";
import { Button } from "@/ui/Button";
import { Chevron } from "@/ui/Chevron";
import { cx } from "@/ui/cx";
import { FieldError } from "@/ui/Field";
import { count } from "@/ui/format";
import { Menu, MenuItem } from "@/ui/Menu";
import { sources } from "../sources";
import { fits, type Starter, starters } from "../starters";
import { PromptEditor } from "./PromptEditor";

interface WhatStartsProps {
  draft: TriggerDraft;
  project: Project;
  onChange: (change: Partial<TriggerDraft>) => void;
  onStarter: (starter: Starter) => void;
  errorAt: (field: string) => string | undefined;
}

/** The prompt, what it runs with, and what its sessions may run without asking. */
export function WhatStarts({ draft, project, onChange, onStarter, errorAt }: WhatStartsProps) {
  const [rulesOpen, setRulesOpen] = useState(draft.rules.length > 0);
  if (errorAt("rules") && !rulesOpen) setRulesOpen(true);
  return (
    <>
      <div
        className={cx(
          "rounded-lg border has-[.cm-focused]:ring-focus",
          errorAt("prompt") ? "border-red" : "border-line-strong",
        )}
      >
        <PromptEditor
          value={draft.prompt}
          fields={eventFields[draft.filter.kind]}
          onChange={(prompt) => onChange({ prompt })}
        />
        <div className="px-3 pt-1 pb-2.5">
          <ChoiceChips
            value={draft.choices}
            defaults={project.inForce.defaults}
            onChange={(choices) => onChange({ choices })}
          />
        </div>
      </div>
      <FieldError error={errorAt("prompt")} />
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
