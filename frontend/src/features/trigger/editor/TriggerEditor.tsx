import { X } from "lucide-react";
import { useRef, useState } from "react";
import {
  type Project,
  type SourceFilter,
  type SourceKind,
  type Trigger,
  type TriggerDraft,
  triggerLimits,
  useOp,
} from "@/api";
import { PipelinesDialog } from "@/features/pipeline/Pipelines";
import { Button, IconButton } from "@/ui/Button";
import { Confirm } from "@/ui/Confirm";
import { DialogFooter, DialogFrame } from "@/ui/Dialog";
import { FieldError } from "@/ui/Field";
import { Sentence } from "@/ui/Sentence";
import { Bolt } from "@/ui/SessionState";
import { Notice } from "@/ui/States";
import type { Start } from "../open";
import { sources } from "../sources";
import type { Starter } from "../starters";
import { describeWrites, writeTags } from "../writes";
import { draftOf, newDraft, toSave, withSource, worksInFolder } from "./draft";
import { Limits } from "./Limits";
import { Name } from "./Name";
import { OnGitHub } from "./OnGitHub";
import { SourcePicker } from "./SourcePicker";
import { Step } from "./Step";
import { Summary } from "./Summary";
import { useSave } from "./useSave";
import { WhatStarts } from "./WhatStarts";

interface TriggerEditorProps {
  project: Project;
  /** The trigger to change. Without it, a new one begins with `start`. */
  trigger?: Trigger;
  start: Start;
  onSaved: () => void;
  onClose: () => void;
}

/** The fields whose faults are shown beside them. Any other fault is shown above the buttons. */
const placed = /^(name|prompt|pipeline|followUps|rules|atOnce|mayWait|(filter|writes)\.\w+\.\w+)$/;
const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

export function TriggerEditor({ project, trigger, start, onSaved, onClose }: TriggerEditorProps) {
  const id = trigger?.id;
  const [first] = useState(() => (trigger ? draftOf(trigger, project.defaultBranch) : newDraft(start, project)));
  const [draft, setDraft] = useState(first);
  const [leaving, setLeaving] = useState(false);
  const [atPipelines, setAtPipelines] = useState(false);
  const firstFocus = useRef(":checked");
  const filters = useRef<Partial<Record<SourceKind, SourceFilter>>>({});
  const { form, save, submit } = useSave(project.id, id, onSaved);

  const { kind, issues } = draft.filter;
  const source = sources[kind];
  const facts = useOp("projects.facts", { id: project.id }, { staleTime: 0, enabled: Boolean(source.onGitHub) });
  const defaultBranch = facts.data?.defaultBranch || project.defaultBranch;
  const effective = toSave(draft);
  const inFolder = worksInFolder(draft, project.inForce.defaults);
  const pipelines = useOp("pipelines.list", { project: project.id }).data ?? [];
  const atOnce = inFolder ? 1 : draft.atOnce;
  const fault = save.error;
  const errorAt = (field: string) => (fault?.field === field ? fault.message : undefined);

  function set(change: Partial<TriggerDraft>) {
    setDraft((now) => ({ ...now, ...change }));
    if (fault) save.reset();
  }
  function switchTo(next: SourceKind): TriggerDraft {
    filters.current[kind] = draft.filter;
    return withSource(draft, next, filters.current[next]);
  }
  function pickStarter({ kind: next, name = "", filter, prompt }: Starter) {
    const switched = switchTo(next);
    set({ name: switched.name || name, filter: filter ?? switched.filter, prompt });
  }
  function leave() {
    if (same(draft, first) || same(draft, withSource(first, kind))) onClose();
    else setLeaving(true);
  }

  if (atPipelines) return <PipelinesDialog onClose={() => setAtPipelines(false)} />;
  return (
    <DialogFrame
      sticky
      label={id ? "Edit trigger" : "New trigger"}
      width={720}
      initialFocus={() => form.current?.querySelector<HTMLElement>(firstFocus.current) ?? true}
      onClose={leave}
      onSubmit={submit}
    >
      <form
        ref={form}
        noValidate
        className="flex min-h-0 flex-col"
        // Return in an input must not save a trigger that starts work.
        onKeyDown={(event) =>
          event.key === "Enter" && event.target instanceof HTMLInputElement && event.preventDefault()
        }
        onSubmit={(event) => {
          event.preventDefault();
          if (!save.isPending) save.mutate(effective);
        }}
      >
        <div className="border-b px-6 pt-4.25 pb-4">
          <div className="-mr-1 flex items-center gap-1">
            <Bolt size={17} />
            <Name
              value={draft.name}
              fallback={source.name(draft.filter, defaultBranch)}
              onChange={(name) => set({ name })}
            />
            <span className="ml-auto max-w-40 shrink-0 truncate pl-4 text-muted">{project.name}</span>
            <IconButton icon={X} label="Close" onClick={leave} />
          </div>
          <FieldError error={errorAt("name")} />
          <p className="wrap-anywhere mt-2.5 max-h-24 overflow-hidden rounded-lg bg-violet-soft px-3 py-2.25 [&_b]:font-semibold">
            <Summary
              draft={effective}
              defaults={project.inForce.defaults}
              defaultBranch={defaultBranch}
              pipeline={pipelines.find(({ id }) => id === draft.runs?.pipeline)?.name}
            />
          </p>
        </div>

        <div className="min-h-0 scroll-py-3 divide-y overflow-y-auto">
          <Step number={1} title="When should it start?">
            <SourcePicker value={kind} project={project} onChange={(next) => set(switchTo(next))} />
            {!project.repo && project.problem && (
              <p className="wrap-anywhere text-muted text-sm">
                <Sentence text={project.problem} />
              </p>
            )}
          </Step>
          <Step number={2} title={source.question}>
            <source.Section
              filter={draft.filter}
              onChange={(filter) => set({ filter })}
              project={project}
              name={draft.name}
              stateLabels={Boolean(draft.writes?.stateLabels)}
              facts={facts.data}
              errorAt={errorAt}
            />
            {source.onGitHub && facts.error && (
              <Notice className="text-sm">
                <Sentence text={facts.error.message} />
              </Notice>
            )}
          </Step>
          {issues && (
            <Step
              number={3}
              title="What happens on GitHub?"
              summary={describeWrites(effective.writes)}
              unfold={writeTags(draft.writes).length > 0}
              faulty={fault?.field?.startsWith("writes.")}
            >
              <OnGitHub
                issues={issues}
                writes={draft.writes}
                onChange={(writes) => set({ writes })}
                errorAt={errorAt}
              />
            </Step>
          )}
          <Step number={issues ? 4 : 3} title="What does it start?">
            <WhatStarts
              draft={draft}
              project={project}
              onChange={set}
              pipelines={pipelines}
              onPipelines={() => {
                save.reset();
                firstFocus.current = "[aria-label^='Pipeline:']";
                setAtPipelines(true);
              }}
              onStarter={pickStarter}
              errorAt={errorAt}
            />
          </Step>
          <Step
            number={issues ? 5 : 4}
            title="Limits"
            summary={`${atOnce} at a time, ${draft.mayWait} may wait`}
            unfold={first.atOnce !== triggerLimits.atOnce || first.mayWait !== triggerLimits.mayWait}
            faulty={Boolean(errorAt("atOnce") ?? errorAt("mayWait"))}
          >
            <Limits draft={draft} inFolder={inFolder} onChange={set} errorAt={errorAt} />
          </Step>
        </div>

        {fault && !placed.test(fault.field ?? "") && (
          <div className="border-t bg-red-soft px-6 py-2">
            <FieldError error={fault.message} />
          </div>
        )}
        <DialogFooter>
          <p className="flex-1 text-muted text-sm">
            {id && same(draft.filter, first.filter)
              ? `${first.runs ? "Runs" : "Sessions"} that have started keep their prompt and choices.`
              : draft.runs
                ? source.baseline.replace("session", "run")
                : source.baseline}
          </p>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" keys="mod+enter" busy={save.isPending} onClick={submit}>
            {id ? "Save" : "Create trigger"}
          </Button>
        </DialogFooter>
      </form>
      <Confirm
        open={leaving}
        danger
        title="Discard your changes?"
        action="Discard"
        onConfirm={onClose}
        onClose={() => setLeaving(false)}
      >
        This trigger has changes that are not saved.
      </Confirm>
    </DialogFrame>
  );
}
