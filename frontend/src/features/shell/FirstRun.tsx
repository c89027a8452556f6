import { useState } from "react";
import { type Project, useOp } from "@/api";
import { Findings } from "@/features/doctor/Findings";
import { AddProjectForm } from "@/features/project/AddProject";
import { openTriggerEditor } from "@/features/trigger/open";
import { StarterCards } from "@/features/trigger/StarterCards";
import { fits, type Starter } from "@/features/trigger/starters";
import { Button } from "@/ui/Button";
import { Bolt } from "@/ui/SessionState";

/** What a new user sees: the one thing to do, and whatever would get in its way. */
export function FirstRun() {
  const doctor = useOp("app.doctor", {});
  const wrong = doctor.data?.findings.filter(({ level }) => level !== "ok") ?? [];
  const [starter, setStarter] = useState<Starter | null>(null);
  function begin(project: Project) {
    if (starter && fits(starter, project)) openTriggerEditor({ projectId: project.id, start: starter });
  }
  return (
    <div className="min-h-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex max-w-136 flex-col px-8 pt-[10vh] pb-10">
        <span className="grid size-11 place-items-center rounded-xl bg-violet-soft">
          <Bolt size={22} />
        </span>
        <h1 className="mt-4 font-semibold text-xl tracking-tight">Add your first project</h1>
        <p className="mt-1 mb-6 text-md text-muted">
          Switchboard starts Claude Code in a new worktree when CI fails, an issue gets a label or a set time comes. You
          come back to a fix that waits for your review.
        </p>
        <p className="mb-1 font-medium">
          Its first trigger <span className="font-normal text-muted">· optional, and you see it before it is on</span>
        </p>
        <StarterCards picked={starter} onPick={(picked) => setStarter(picked === starter ? null : picked)} />
        <div className="mt-5">
          <AddProjectForm onAdded={begin} />
        </div>
        {wrong.length > 0 && (
          <section className="mt-9">
            <div className="mb-2 flex items-center justify-between">
              <h2 className="font-semibold text-md">Before sessions can start</h2>
              <Button size="sm" busy={doctor.isFetching} onClick={() => doctor.refetch()}>
                Check again
              </Button>
            </div>
            <Findings findings={wrong} />
          </section>
        )}
      </div>
    </div>
  );
}
