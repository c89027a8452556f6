import { Undo2 } from "lucide-react";
import { type PipelineStep, pipelineLimits } from "@/api";
import { ChoiceChips } from "@/features/choices/ChoiceChips";
import { NumberInput } from "@/features/trigger/editor/NumberInput";
import { PromptEditor } from "@/features/trigger/editor/PromptEditor";
import { Option } from "@/features/trigger/sources/Option";
import { FieldError, Textarea } from "@/ui/Field";
import { SelectChip } from "@/ui/SelectChip";
import { Switch } from "@/ui/Switch";
import { fieldsAfter, type Row } from "./steps";

export interface StepFieldsProps {
  step: PipelineStep;
  earlier: Row[];
  onChange: (change: Partial<PipelineStep>) => void;
  /** The message of the last fault, if it is about this field of the step. */
  errorAt: (field: string) => string | undefined;
}

const path = (earlier: Row[], field: string) => `steps.${earlier.length}.${field}`;
const firstRounds = 2;

/** What a step's kind lets the user set. */
export function StepFields(props: StepFieldsProps) {
  switch (props.step.kind) {
    case "agent":
      return <AgentFields {...props} />;
    case "command":
      return <CommandFields {...props} />;
    case "push":
      return (
        <p className="text-muted text-sm">
          Commits, pushes the run’s branch and opens a pull request, once you confirm. It never merges.
        </p>
      );
  }
}

function AgentFields(props: StepFieldsProps) {
  const { step, earlier, onChange, errorAt } = props;
  const { model, effort, mode, readOnly, review } = step;
  const lastAgent = earlier.findLast((row) => row.step.kind === "agent")?.known;
  return (
    <>
      <PromptEditor
        name={path(earlier, "prompt")}
        value={step.prompt ?? ""}
        fields={fieldsAfter(earlier)}
        error={errorAt("prompt") ?? errorAt("model") ?? errorAt("effort") ?? errorAt("mode")}
        onChange={(prompt) => onChange({ prompt })}
      >
        <ChoiceChips
          only={["model", "effort", "mode"]}
          value={{ model, effort, mode }}
          onChange={(choices) => onChange({ ...choices, readOnly: readOnly && choices.mode !== "acceptEdits" })}
        />
      </PromptEditor>
      <Option
        label="Read-only"
        checked={Boolean(readOnly)}
        onChange={(on) => onChange({ readOnly: on, mode: on && mode === "acceptEdits" ? "default" : mode })}
      >
        Edits in the worktree are refused.
      </Option>
      <div className="flex min-h-6 flex-wrap items-center justify-between gap-2">
        <Switch
          checked={Boolean(review)}
          onChange={(on) => onChange({ review: on ? { backTo: lastAgent, rounds: firstRounds } : undefined })}
        >
          Review
        </Switch>
        {review ? <Findings {...props} /> : <span className="text-muted text-sm">It ends with a verdict.</span>}
      </div>
    </>
  );
}

function CommandFields(props: StepFieldsProps) {
  const { step, earlier, onChange, errorAt } = props;
  return (
    <>
      <Textarea
        aria-label="Command"
        aria-invalid={Boolean(errorAt("command"))}
        name={path(earlier, "command")}
        placeholder="npm run lint"
        rows={Math.min(8, (step.command ?? "").split("\n").length + 1)}
        spellCheck={false}
        autoCapitalize="off"
        autoCorrect="off"
        className="mono"
        value={step.command}
        onChange={({ target }) => onChange({ command: target.value })}
      />
      <FieldError error={errorAt("command")} />
      <div className="flex flex-wrap items-center justify-between gap-2">
        <span className="flex items-center gap-2 text-muted text-sm">
          Timeout
          <NumberInput
            aria-label="Timeout in seconds"
            name={path(earlier, "timeoutSeconds")}
            min={1}
            value={step.timeoutSeconds}
            onChange={(timeoutSeconds) => onChange({ timeoutSeconds })}
          />
          seconds
        </span>
        <Findings {...props} />
      </div>
      <FieldError error={errorAt("timeoutSeconds")} />
    </>
  );
}

/** Where a step's findings go, and how often. */
function Findings({ step: { review }, earlier, onChange }: StepFieldsProps) {
  const agents = earlier.filter(({ step }) => step.kind === "agent");
  return (
    <span className="flex items-center gap-2 text-muted text-sm [&_button]:text-text">
      If it fails
      <SelectChip
        label="If it fails"
        icon={review?.backTo ? Undo2 : undefined}
        value={review?.backTo ?? ""}
        shown={review?.backTo && `Back to ${review.backTo}`}
        options={[
          { value: "", label: "Stop the run" },
          ...agents.map(({ known }) => ({ value: known, label: `Back to ${known}` })),
        ]}
        onChange={(backTo) =>
          onChange({ review: { backTo: backTo || undefined, rounds: review?.rounds || firstRounds } })
        }
      />
      {review?.backTo && (
        <>
          for up to
          <NumberInput
            aria-label="Rounds"
            name={path(earlier, "review.rounds")}
            min={1}
            max={pipelineLimits.mostRounds}
            value={review.rounds}
            onChange={(rounds) => onChange({ review: { ...review, rounds } })}
          />
          rounds
        </>
      )}
    </span>
  );
}
