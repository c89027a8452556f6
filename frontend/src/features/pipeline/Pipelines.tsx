import { Plus } from "lucide-react";
import { useState } from "react";
import { type Pipeline, useOp } from "@/api";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Page } from "@/ui/Page";
import { Loaded } from "@/ui/States";
import { PipelineEditor } from "./editor/PipelineEditor";
import { PipelineCard } from "./PipelineCard";

type Editing = Pipeline | "new" | undefined;

export function PipelinesPage() {
  const [editing, edit] = useState<Editing>();
  return (
    <Page
      title="Pipelines"
      subtitle="Steps that share one new worktree"
      action={
        <Button variant="primary" icon={Plus} onClick={() => edit("new")}>
          New pipeline
        </Button>
      }
    >
      <List editing={editing} edit={edit} />
    </Page>
  );
}

/** The page as a dialog, for an editor whose draft would be lost on the way to it. */
export function PipelinesDialog({ onClose }: { onClose: () => void }) {
  const [editing, edit] = useState<Editing>();
  return (
    <Dialog
      title="Pipelines"
      width={720}
      onClose={onClose}
      footer={
        <>
          <Button icon={Plus} className="mr-auto" onClick={() => edit("new")}>
            New pipeline
          </Button>
          <Button variant="primary" onClick={onClose}>
            Back to the trigger
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-3.5">
        <List editing={editing} edit={edit} />
      </div>
    </Dialog>
  );
}

function List({ editing, edit }: { editing: Editing; edit: (next: Editing) => void }) {
  const projects = (useOp("app.sidebar", {}).data ?? []).map(({ project }) => project);
  const projectName = (id: string) => projects.find((project) => project.id === id)?.name;
  return (
    <>
      <Loaded query={useOp("pipelines.list", {})}>
        {(pipelines) => (
          <>
            {pipelines.map((pipeline) => (
              <PipelineCard key={pipeline.id} pipeline={pipeline} projectName={projectName} onEdit={edit} />
            ))}
            {pipelines.every(({ builtIn }) => builtIn) && (
              <p className="text-muted">Duplicate one to change it, or make your own with New pipeline.</p>
            )}
          </>
        )}
      </Loaded>
      {editing && (
        <PipelineEditor
          pipeline={editing === "new" ? undefined : editing}
          projects={projects}
          onClose={() => edit(undefined)}
        />
      )}
    </>
  );
}
