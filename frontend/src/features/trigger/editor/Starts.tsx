import { Workflow } from "lucide-react";
import { useRef } from "react";
import type { Pipeline, Project, StartKind, TriggerDraft } from "@/api";
import { Glance } from "@/features/pipeline/Glance";
import { unfit } from "@/features/pipeline/kinds";
import { pipelineOptions, startOf } from "@/features/pipeline/RunChoices";
import { Button } from "@/ui/Button";
import { FieldError } from "@/ui/Field";
import { Segmented } from "@/ui/Segmented";
import { SelectChip } from "@/ui/SelectChip";
import { startsOf } from "../starts";

interface StartsProps {
  draft: TriggerDraft;
  project: Project;
  pipelines: Pipeline[];
  onChange: (change: Partial<TriggerDraft>) => void;
  onPipelines: () => void;
  errorAt: (field: string) => string | undefined;
}

const options = [
  { value: "session", label: "A session" },
  { value: "pipeline", label: "A pipeline" },
  { value: "job", label: "A job" },
  { value: "macro", label: "A macro" },
] as const;

/** Which of the four things a trigger starts. */
export function Starts({ draft, project, pipelines, onChange, onPipelines, errorAt }: StartsProps) {
  const { runs, job, steps, filter } = draft;
  // What was set for one kind comes back with it.
  const last = useRef<Pick<TriggerDraft, "runs" | "job" | "steps">>({});
  const find = (id?: string) => pipelines.find((each) => each.id === id);
  const chosen = find(runs?.pipeline);

  function switchTo(kind: StartKind) {
    const usual = filter.ci ? "fix-ci" : "ship";
    const fitting = [find(usual), ...pipelines].find((each) => each && !unfit(each, project));
    const had = { runs: runs ?? last.current.runs, job: job ?? last.current.job, steps: steps ?? last.current.steps };
    last.current = had;
    onChange({
      runs: kind === "pipeline" ? (had.runs ?? { pipeline: fitting?.id ?? usual }) : undefined,
      job: kind === "job" ? (had.job ?? { sessionLabel: "" }) : undefined,
      steps: kind === "macro" ? (had.steps ?? []) : undefined,
    });
  }

  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        <Segmented label="Starts" value={startsOf(draft)} options={options} onChange={switchTo} />
        {runs && (
          <>
            <SelectChip
              label="Pipeline"
              icon={Workflow}
              value={runs.pipeline}
              shown={chosen?.name ?? "Pick one"}
              options={pipelineOptions(pipelines, project)}
              onChange={(id) => {
                const next = find(id);
                if (next) onChange({ runs: startOf(next, runs) });
              }}
            />
            <Button size="sm" variant="ghost" className="-mr-2 ml-auto text-muted" onClick={onPipelines}>
              Pipelines…
            </Button>
          </>
        )}
      </div>
      {chosen && <Glance steps={chosen.steps} />}
      {chosen && !errorAt("pipeline") && <p className="text-amber text-sm empty:hidden">{unfit(chosen, project)}</p>}
      <FieldError error={errorAt("pipeline")} />
    </>
  );
}
