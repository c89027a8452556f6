import { useState } from "react";
import { defaultStateLabels, type IssuesFilter, type StateLabels, type Writes } from "@/api";
import { Button } from "@/ui/Button";
import { FieldError, Input } from "@/ui/Field";
import { Pill, type Tone } from "@/ui/Pill";
import { Option } from "../sources/Option";

const states: { state: keyof StateLabels; name: string; tone: Tone; when: string }[] = [
  { state: "working", name: "working", tone: "blue", when: "It is picked up, waits for a slot, or works again" },
  { state: "needsInput", name: "needs input", tone: "amber", when: "The session needs you" },
  { state: "prOpen", name: "pr open", tone: "green", when: "The session opens a pull request" },
  { state: "failed", name: "failed", tone: "red", when: "It ends with an error, is stopped, or can’t start" },
];

interface OnGitHubProps {
  issues: IssuesFilter;
  writes?: Writes;
  onChange: (writes: Writes) => void;
  errorAt: (field: string) => string | undefined;
}

/** The two things that a trigger on issues may write. */
export function OnGitHub({ issues, writes = { stateLabels: false, assign: false }, onChange, errorAt }: OnGitHubProps) {
  const set = (change: Partial<Writes>) => onChange({ ...writes, ...change });
  return (
    <>
      <Option
        label="Keep a state label on the issue"
        checked={writes.stateLabels}
        onChange={(stateLabels) => set({ stateLabels })}
      >
        Your team sees where the work is.
      </Option>
      {writes.stateLabels && (
        <>
          <Labels
            labels={writes.labels ?? defaultStateLabels}
            onChange={(labels) => set({ labels })}
            errorAt={errorAt}
          />
          <p className="wrap-anywhere text-muted text-sm">
            {issues.label
              ? `The ${issues.label} label comes off when the issue is picked up. Add it again to start again.`
              : "To start an issue again, take its state label off."}{" "}
            Labels that the repository lacks are created.
          </p>
        </>
      )}
      {!issues.assignee && (
        <Option
          label="Assign the issue to me when work starts"
          checked={writes.assign}
          onChange={(assign) => set({ assign })}
        >
          Unless it has an assignee already.
        </Option>
      )}
    </>
  );
}

interface LabelsProps extends Pick<OnGitHubProps, "errorAt"> {
  labels: StateLabels;
  onChange: (labels: StateLabels) => void;
}

function Labels({ labels, onChange, errorAt }: LabelsProps) {
  const [renaming, setRenaming] = useState(false);
  const error = states.map(({ state }) => errorAt(`writes.labels.${state}`)).find(Boolean);
  if (error && !renaming) setRenaming(true);
  return (
    <>
      <div className="relative rounded-lg border">
        <table aria-label="State labels" className="w-full table-fixed text-left">
          <thead className="text-muted text-sm">
            <tr className="h-8">
              <th className="pl-3 font-medium">When</th>
              <th className="w-68 font-medium">The issue gets</th>
            </tr>
          </thead>
          <tbody>
            {states.map(({ state, name, tone, when }) => (
              <tr key={state} className="h-8.5 border-t">
                <td className="pl-3">{when}</td>
                <td className="pr-1">
                  {renaming ? (
                    <Input
                      name={`writes.labels.${state}`}
                      aria-label={`Label for ${name}`}
                      aria-invalid={Boolean(errorAt(`writes.labels.${state}`))}
                      placeholder={defaultStateLabels[state]}
                      value={labels[state]}
                      onChange={({ target }) => onChange({ ...labels, [state]: target.value })}
                    />
                  ) : (
                    <Pill tone={tone} className="block w-fit">
                      {labels[state].trim() || defaultStateLabels[state]}
                    </Pill>
                  )}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
        <Button
          size="sm"
          variant="ghost"
          className="absolute top-1 right-1 text-violet"
          onClick={() => setRenaming(!renaming)}
        >
          {renaming ? "Done" : "Rename"}
        </Button>
      </div>
      <FieldError error={error} />
    </>
  );
}
