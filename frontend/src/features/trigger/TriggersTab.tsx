import { Unplug, Zap } from "lucide-react";
import { type Project, usePages } from "@/api";
import { ShowMore } from "@/ui/Page";
import { Sentence } from "@/ui/Sentence";
import { Empty, Loaded, Notice } from "@/ui/States";
import { openTriggerEditor } from "./open";
import { StarterCards } from "./StarterCards";
import { sources } from "./sources";
import { TriggerCard } from "./TriggerCard";

export function TriggersTab({ project }: { project: Project }) {
  const pages = usePages("triggers.list", { project: project.id });
  const problem = project.problem && (
    <Notice icon={Unplug}>
      <Sentence text={project.problem} />
    </Notice>
  );
  return (
    <Loaded query={pages}>
      {(triggers) =>
        triggers.length > 0 ? (
          <>
            {triggers.some(({ filter }) => sources[filter.kind].onGitHub) && problem}
            {triggers.map((trigger) => (
              <TriggerCard key={trigger.id} trigger={trigger} project={project} />
            ))}
            <ShowMore pages={pages} />
          </>
        ) : (
          <>
            {problem}
            <Empty
              icon={Zap}
              tone="violet"
              title="No triggers yet"
              action={
                <div className="w-120">
                  <StarterCards
                    project={project}
                    onPick={(start) => openTriggerEditor({ projectId: project.id, start })}
                  />
                </div>
              }
            >
              {project.repo
                ? `A trigger starts a session when ${project.repo} has work, or at set times. Pick one to begin with.`
                : "Triggers for CI and issues need a GitHub repository. Schedules work without one."}
            </Empty>
          </>
        )
      }
    </Loaded>
  );
}
