import { ChevronDown, Play, RotateCw, SkipForward } from "lucide-react";
import { type RunDetail, useAction } from "@/api";
import { Button } from "@/ui/Button";
import { Menu, MenuItem, MenuSeparator } from "@/ui/Menu";

/** Starts any step that the run has reached afresh, or skips the current one. */
export function StepMenu({ run: { id, steps, progress, pipeline } }: { run: RunDetail }) {
  const retry = useAction("runs.retry");
  const skip = useAction("runs.skip");
  const reached = steps.slice(0, (progress?.current ?? 0) + 1);
  const open = reached.at(-1);
  const trigger = (
    <Button size="sm" variant="ghost" title={`Pipeline: ${pipeline.name}`} className="mt-0.5 text-muted">
      Steps
      <ChevronDown size={12} />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {reached.map(({ name }) => (
        <MenuItem key={name} icon={RotateCw} onClick={() => retry.mutate({ id, step: name })}>
          Retry {name !== open?.name && "from "}
          {name}
        </MenuItem>
      ))}
      {(open?.state === "current" || open?.state === "failed") && (
        <>
          <MenuSeparator />
          <MenuItem icon={SkipForward} onClick={() => skip.mutate({ id })}>
            Skip {open.name}
          </MenuItem>
        </>
      )}
    </Menu>
  );
}

export function SkipButton({ id }: { id: string }) {
  const skip = useAction("runs.skip");
  return (
    <Button icon={SkipForward} busy={skip.isPending} onClick={() => skip.mutate({ id })}>
      Skip step
    </Button>
  );
}

/** The ways on for a run that failed or was stopped. Only a step that was cut short can go on as it is. */
export function WaysOn({ run: { id, passes } }: { run: RunDetail }) {
  const resume = useAction("runs.continue");
  const retry = useAction("runs.retry");
  const cutShort = passes.at(-1)?.state !== "failed";
  return (
    <div className="flex flex-wrap items-center gap-2">
      {cutShort && (
        <Button variant="primary" icon={Play} busy={resume.isPending} onClick={() => resume.mutate({ id })}>
          Continue
        </Button>
      )}
      <Button
        variant={cutShort ? "secondary" : "primary"}
        icon={RotateCw}
        busy={retry.isPending}
        onClick={() => retry.mutate({ id })}
      >
        Retry step
      </Button>
      <SkipButton id={id} />
    </div>
  );
}
