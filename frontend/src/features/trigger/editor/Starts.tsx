import { Workflow } from "lucide-react";
import { useRef } from "react";
import type { Pipeline, PipelineStart, Project, TriggerDraft } from "@/api";
import { Glance } from "@/features/pipeline/Glance";
import { unfit } from "@/features/pipeline/kinds";
import { pipelineOptions, startOf } from "@/features/pipeline/RunChoices";
import { Button } from "@/ui/Button";
import { FieldError } from "@/ui/Field";
import { Segmented } from "@/ui/Segmented";
import { SelectChip } from "@/ui/SelectChip";

export interface StartsProps {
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
] as const;

/** A session or a pipeline, and which. */
export function Starts({ draft: { runs, filter }, project, pipelines, onChange, onPipelines, errorAt }: StartsProps) {
  const last = useRef<PipelineStart>(undefined);
  const find = (id?: string) => pipelines.find((each) => each.id === id);
  const chosen = find(runs?.pipeline);

  function switchTo(kind: "session" | "pipeline") {
    const usual = filter.ci ? "fix-ci" : "ship";
    const fitting = [find(usual), ...pipelines].find((each) => each && !unfit(each, project));
    onChange({ runs: kind === "session" ? undefined : (last.current ?? { pipeline: fitting?.id ?? usual }) });
    last.current = runs;
  }

  return (
    <>
      <div className="flex items-center gap-2">
        <Segmented label="Starts" value={runs ? "pipeline" : "session"} options={options} onChange={switchTo} />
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
