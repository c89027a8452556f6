import { Plus, SquarePen } from "lucide-react";
import { type Project, useOp } from "@/api";
import { RecentJobs } from "@/features/job/RecentJobs";
import { openTriggerEditor } from "@/features/trigger/open";
import { TriggersTab } from "@/features/trigger/TriggersTab";
import { Button, buttonClass } from "@/ui/Button";
import { onDemand } from "@/ui/onDemand";
import { Page } from "@/ui/Page";
import { type ProjectTab, projectTabs } from "@/ui/route";
import { Link } from "@/ui/router";
import { Loaded } from "@/ui/States";
import { SessionsTab } from "./SessionsTab";

const SettingsTab = onDemand(async () => (await import("./SettingsTab")).SettingsTab);
const WorktreesTab = onDemand(async () => (await import("@/features/worktree/WorktreesTab")).WorktreesTab);

const tabNames: Record<ProjectTab, string> = {
  sessions: "Sessions",
  triggers: "Triggers",
  worktrees: "Worktrees",
  settings: "Settings",
};

export function ProjectPage({ id, tab }: { id: string; tab: ProjectTab }) {
  return <Loaded query={useOp("projects.get", { id })}>{(project) => <Tabs project={project} tab={tab} />}</Loaded>;
}

function Tabs({ project, tab }: { project: Project; tab: ProjectTab }) {
  const actions = {
    sessions: (
      <Link to={{ page: "new", projectId: project.id }} className={buttonClass("primary")}>
        <SquarePen size={13} /> New session
      </Link>
    ),
    triggers: (
      <Button variant="primary" icon={Plus} onClick={() => openTriggerEditor({ projectId: project.id })}>
        New trigger
      </Button>
    ),
    worktrees: null,
    settings: null,
  };
  return (
    <Page
      title={project.name}
      subtitle={[project.repo || project.path, project.defaultBranch].filter(Boolean).join(" · ")}
      action={actions[tab]}
      tabs={
        <nav aria-label="Project" className="mt-2 -mb-px flex gap-5.5">
          {projectTabs.map((name) => (
            <Link
              key={name}
              to={{ page: "project", id: project.id, tab: name }}
              aria-current={name === tab ? "page" : undefined}
              className="border-transparent border-b-2 py-2 text-muted hover:text-text aria-[current]:border-violet aria-[current]:font-medium aria-[current]:text-text"
            >
              {tabNames[name]}
            </Link>
          ))}
        </nav>
      }
    >
      {tab === "sessions" && <SessionsTab project={project} />}
      {tab === "triggers" && <TriggersTab project={project} />}
      {tab === "triggers" && <RecentJobs projectId={project.id} />}
      {tab === "worktrees" && <WorktreesTab project={project} />}
      {tab === "settings" && <SettingsTab project={project} />}
    </Page>
  );
}
