import { eventFields, type TriggerDraft } from "@/api";
import { cx } from "@/ui/cx";
import { Field, Input } from "@/ui/Field";
import { PromptEditor } from "./PromptEditor";

const mostInstruction = 2000;

interface JobFieldsProps {
  draft: TriggerDraft;
  onChange: (change: Partial<TriggerDraft>) => void;
  errorAt: (field: string) => string | undefined;
}

/** What a job says, and which of the user's open sessions may take it. */
export function JobFields({ draft: { job, prompt, filter }, onChange, errorAt }: JobFieldsProps) {
  const label = "What the agent should do";
  const length = [...prompt].length;
  return (
    <>
      <p className="text-muted text-sm">
        A job goes to an agent that you already have open, and expires if none takes it in 24 hours.
      </p>
      <p aria-hidden className="-mb-1.5 font-medium">
        {label}
      </p>
      <PromptEditor
        label={label}
        value={prompt}
        fields={eventFields[filter.kind].map((field) => `event.${field}`)}
        error={errorAt("prompt")}
        onChange={(prompt) => onChange({ prompt })}
      >
        <span className={cx("text-sm tabular-nums", length > mostInstruction ? "text-red" : "text-muted")}>
          {length} of {mostInstruction} characters
        </span>
      </PromptEditor>
      <Field
        label="Session label"
        hint="Optional. Only a session with this label takes the job."
        error={errorAt("job.sessionLabel")}
      >
        <Input
          name="job.sessionLabel"
          className="w-60"
          value={job?.sessionLabel ?? ""}
          onChange={({ target }) => onChange({ job: { sessionLabel: target.value } })}
        />
      </Field>
    </>
  );
}
