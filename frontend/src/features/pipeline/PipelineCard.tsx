import { Copy, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { type Pipeline, useAction } from "@/api";
import { Button, IconButton } from "@/ui/Button";
import { Pill } from "@/ui/Pill";
import { Commands } from "./Commands";
import { DeleteDialog } from "./DeleteDialog";
import { Glance } from "./Glance";

interface PipelineCardProps {
  pipeline: Pipeline;
  projectName: (id: string) => string | undefined;
  onEdit: (pipeline: Pipeline) => void;
}

export function PipelineCard({ pipeline, projectName, onEdit }: PipelineCardProps) {
  const { id, name, projectId, steps, builtIn } = pipeline;
  const [deleting, setDeleting] = useState(false);
  const duplicate = useAction("pipelines.duplicate", { onSuccess: onEdit });
  const approve = useAction("pipelines.save");
  return (
    <article aria-label={name} className="card flex flex-col gap-2 px-3.5 py-3">
      <div className="flex items-center gap-2">
        <h2 title={name} className="truncate font-semibold text-md">
          {name}
        </h2>
        <Pill className="mr-auto">{builtIn ? "Built in" : projectId ? projectName(projectId) : "All projects"}</Pill>
        {!builtIn && (
          <>
            <IconButton icon={Trash2} label="Delete" onClick={() => setDeleting(true)} />
            <Button icon={Pencil} onClick={() => onEdit(pipeline)}>
              Edit
            </Button>
          </>
        )}
        <Button icon={Copy} busy={duplicate.isPending} onClick={() => duplicate.mutate({ id })}>
          Duplicate
        </Button>
      </div>
      <Glance steps={steps} />
      {pipeline.unapproved && (
        <Commands
          steps={steps}
          action={
            <Button
              size="sm"
              busy={approve.isPending}
              onClick={() => approve.mutate({ id, definition: { name, projectId, steps } })}
            >
              Approve
            </Button>
          }
        />
      )}
      {deleting && <DeleteDialog pipeline={pipeline} projectName={projectName} onClose={() => setDeleting(false)} />}
    </article>
  );
}
