import { FolderGit2, Workflow, X } from "lucide-react";
import { useRef, useState } from "react";
import { type Pipeline, type Project, useAction } from "@/api";
import { Button, IconButton } from "@/ui/Button";
import { ConfirmDiscard } from "@/ui/Confirm";
import { DialogFooter, DialogFrame } from "@/ui/Dialog";
import { FieldError, Input } from "@/ui/Field";
import { SelectChip } from "@/ui/SelectChip";
import { useFaultFocus } from "@/ui/useFaultFocus";
import { Commands } from "../Commands";
import { StepList } from "./StepList";
import { blank, rowsOf } from "./steps";

interface PipelineEditorProps {
  /** The pipeline to change. Without it, the editor makes a new one. */
  pipeline?: Pipeline;
  projects: Project[];
  onClose: () => void;
}

export function PipelineEditor({ pipeline, projects, onClose }: PipelineEditorProps) {
  const [first] = useState({
    name: pipeline?.name ?? "",
    projectId: pipeline?.projectId ?? "",
    rows: rowsOf(pipeline?.steps ?? [blank.agent]),
  });
  const [draft, setDraft] = useState(first);
  const [leaving, setLeaving] = useState(false);
  const body = useRef<HTMLDivElement>(null);
  const save = useAction("pipelines.save", { quiet: true, onSuccess: onClose });
  const fault = save.error;
  useFaultFocus(body, fault);

  const { name, projectId, rows } = draft;
  const steps = rows.map(({ step }) => step);
  const errorAt = (field: string) => (fault?.field === field ? fault.message : undefined);
  const leave = () => (JSON.stringify(draft) === JSON.stringify(first) ? onClose() : setLeaving(true));
  const submit = () => save.isPending || save.mutate({ id: pipeline?.id, definition: { name, projectId, steps } });
  function set(change: Partial<typeof draft>) {
    setDraft((now) => ({ ...now, ...change }));
    if (fault) save.reset();
  }

  return (
    <DialogFrame
      sticky
      label={pipeline ? "Edit pipeline" : "New pipeline"}
      width={720}
      onClose={leave}
      onSubmit={submit}
    >
      <div ref={body} className="flex min-h-0 flex-col">
        <div className="border-b px-6 py-4">
          <div className="-mr-1 flex items-center gap-2">
            <Workflow size={17} className="w-5 shrink-0 text-violet" />
            <Input
              aria-label="Pipeline name"
              aria-invalid={Boolean(errorAt("name"))}
              name="name"
              placeholder="Name the pipeline"
              className="flex-1 font-semibold text-md"
              value={name}
              onChange={({ target }) => set({ name: target.value })}
            />
            <SelectChip
              label="For"
              icon={FolderGit2}
              value={projectId}
              options={[
                { value: "", label: "All projects" },
                ...projects.map(({ id, name }) => ({ value: id, label: name })),
              ]}
              note={pipeline && "Its triggers in any other project will pause."}
              onChange={(projectId) => set({ projectId })}
            />
            <IconButton icon={X} label="Close" onClick={leave} />
          </div>
          <div className="mt-1 pl-7 empty:hidden">
            <FieldError error={errorAt("name")} />
          </div>
        </div>
        <div className="min-h-0 scroll-py-3 overflow-y-auto">
          {pipeline?.unapproved && (
            <div className="border-b px-6 py-3.5">
              <Commands steps={steps} />
            </div>
          )}
          <StepList rows={rows} onChange={(rows) => set({ rows })} errorAt={errorAt} />
        </div>
        {fault && !/^(name$|steps)/.test(fault.field ?? "") && (
          <div className="border-t bg-red-soft px-6 py-2">
            <FieldError error={fault.message} />
          </div>
        )}
        <DialogFooter>
          <p className="flex-1 text-muted text-sm">
            {pipeline ? "Runs in progress keep the steps that they began with." : "The steps share one new worktree."}
          </p>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" keys="mod+enter" busy={save.isPending} onClick={submit}>
            {pipeline?.unapproved ? "Approve and save" : pipeline ? "Save" : "Create pipeline"}
          </Button>
        </DialogFooter>
      </div>
      <ConfirmDiscard open={leaving} noun="pipeline" onConfirm={onClose} onClose={() => setLeaving(false)} />
    </DialogFrame>
  );
}
