import { X } from "lucide-react";
import { useRef, useState } from "react";
import { type Project, type SourceFilter, type SourceKind, type Trigger, type TriggerDraft, useOp } from "@/api";
import { BacktestSection } from "@/features/backtest/BacktestSection";
import { PipelinesDialog } from "@/features/pipeline/Pipelines";
import { Button, IconButton } from "@/ui/Button";
import { ConfirmDiscard } from "@/ui/Confirm";
import { DialogFooter, DialogFrame } from "@/ui/Dialog";
import { FieldError } from "@/ui/Field";
import { Bolt } from "@/ui/SessionState";
import { Switch } from "@/ui/Switch";
import type { Start } from "../open";
import { sources } from "../sources";
import { fits, type Starter } from "../starters";
import { startNouns, startsOf } from "../starts";
import { draftOf, isFixCI, newDraft, toSave, withSource } from "./draft";
import { Name } from "./Name";
import { ProjectChip } from "./ProjectChip";
import { Sections } from "./Sections";
import { Starts } from "./Starts";
import { Summary } from "./Summary";
import { useSave } from "./useSave";
import { WhatStarts } from "./WhatStarts";

interface TriggerEditorProps {
  /** Without one it is a macro, and a new one may be given a project. */
  project?: Project;
  /** The trigger to change. Without it, a new one begins with `start`. */
  trigger?: Trigger;
  start: Start;
  onSaved: (trigger: Trigger) => void;
  onClose: () => void;
}

/** The fields whose faults are shown beside them. Any other fault is shown above the buttons. */
const placed =
  /^(name|prompt|pipeline|followUps|rules|atOnce|mayWait|(filter|writes)\.\w+\.\w+|(budget|job)\.\w+|(steps|onlyIf).*)$/;
const kept = {
  session: "Sessions that have started keep their prompt and choices.",
  pipeline: "Runs that have started keep their prompt and choices.",
  job: "Jobs that were already made keep their instruction.",
  macro: "Runs that have started keep their steps.",
};
const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

export function TriggerEditor({ project: given, trigger, start, onSaved, onClose }: TriggerEditorProps) {
  const id = trigger?.id;
  const [project, setProject] = useState(given);
  const [first] = useState(() => (trigger ? draftOf(trigger, given?.defaultBranch ?? "") : newDraft(start, given)));
  const [draft, setDraft] = useState(first);
  const [enabled, setEnabled] = useState<boolean>();
  const [leaving, setLeaving] = useState(false);
  const [atPipelines, setAtPipelines] = useState(false);
  const firstFocus = useRef(":checked");
  const filters = useRef<Partial<Record<SourceKind, SourceFilter>>>({});
  const projectId = project?.id ?? "";
  const { form, save, test, fault, reset, submit } = useSave(projectId, id, onSaved);

  const { kind } = draft.filter;
  const source = sources[kind];
  const facts = useOp("projects.facts", { id: projectId }, { staleTime: 0, enabled: Boolean(source.onGitHub) });
  const defaultBranch = facts.data?.defaultBranch || project?.defaultBranch || "";
  const effective = toSave(draft);
  const pipelines = useOp("pipelines.list", { project: projectId }, { enabled: Boolean(given) }).data ?? [];
  const noun = given ? "trigger" : "macro";
  const errorAt = (field: string) => (fault?.field === field ? fault.message : undefined);

  function set(change: Partial<TriggerDraft>) {
    setDraft((now) => ({ ...now, ...change }));
    reset();
  }
  function switchTo(next: SourceKind): TriggerDraft {
    filters.current[kind] = draft.filter;
    return withSource(draft, next, filters.current[next]);
  }
  function pickStarter({ kind: next, name = "", filter, prompt }: Starter) {
    const switched = switchTo(next);
    set({ name: switched.name || name, filter: filter ?? switched.filter, prompt, oneProblem: isFixCI(prompt) });
  }
  function pickProject(next?: Project) {
    setProject(next);
    set(fits({ kind }, next ?? { repo: "" }) ? {} : switchTo("hand"));
  }
  function leave() {
    if (same(draft, first) || same(draft, withSource(first, kind))) onClose();
    else setLeaving(true);
  }

  if (atPipelines) return <PipelinesDialog onClose={() => setAtPipelines(false)} />;
  return (
    <DialogFrame
      sticky
      label={`${id ? "Edit" : "New"} ${noun}`}
      width={720}
      initialFocus={() => form.current?.querySelector<HTMLElement>(firstFocus.current) ?? true}
      onClose={leave}
      onSubmit={submit}
    >
      <form
        ref={form}
        noValidate
        className="flex min-h-0 flex-col"
        onKeyDown={(event) => {
          // Return in an input must not save a trigger that starts work. A dialog on top has a form of its own.
          const { key, target } = event;
          if (key === "Enter" && target instanceof HTMLInputElement && target.form === form.current)
            event.preventDefault();
        }}
        onSubmit={(event) => {
          event.preventDefault();
          if (!save.isPending) save.mutate({ draft: effective, enabled: draft.job && enabled });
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
            {given || id ? (
              <span className="ml-auto max-w-40 shrink-0 truncate pl-4 text-muted">{given?.name}</span>
            ) : (
              <span className="ml-auto shrink-0 pl-4">
                <ProjectChip value={project} onChange={pickProject} />
              </span>
            )}
            <IconButton icon={X} label="Close" onClick={leave} />
          </div>
          <FieldError error={errorAt("name")} />
          <p className="wrap-anywhere mt-2.5 max-h-24 overflow-hidden rounded-lg bg-violet-soft px-3 py-2.25 [&_b]:font-semibold">
            <Summary
              draft={effective}
              defaults={project?.inForce.defaults ?? {}}
              defaultBranch={defaultBranch}
              pipeline={pipelines.find(({ id }) => id === draft.runs?.pipeline)?.name}
            />
          </p>
        </div>

        <div className="min-h-0 scroll-py-3 divide-y overflow-y-auto">
          <Sections
            draft={draft}
            project={project}
            facts={facts}
            fault={fault}
            errorAt={errorAt}
            onChange={set}
            onSource={(next) => set(switchTo(next))}
          >
            {given && (
              <Starts
                draft={draft}
                project={given}
                pipelines={pipelines}
                errorAt={errorAt}
                onChange={(change) => set({ ...(kind === "hand" && !change.steps && switchTo("schedule")), ...change })}
                onPipelines={() => {
                  reset();
                  firstFocus.current = "[aria-label^='Pipeline:']";
                  setAtPipelines(true);
                }}
              />
            )}
            <WhatStarts
              draft={draft}
              project={project}
              pipelines={pipelines}
              onChange={set}
              onStarter={pickStarter}
              errorAt={errorAt}
              test={{
                run: () => {
                  reset();
                  test.mutate(effective);
                },
                busy: test.isPending,
                result: test.data,
              }}
            />
          </Sections>
          {kind !== "hand" && <BacktestSection project={projectId} draft={effective} />}
        </div>

        {fault && !placed.test(fault.field ?? "") && (
          <div className="border-t bg-red-soft px-6 py-2">
            <FieldError error={fault.message} />
          </div>
        )}
        <DialogFooter>
          <p className="flex-1 text-muted text-sm">
            {id && same(draft.filter, first.filter)
              ? kept[startsOf(first)]
              : source.baseline.replace(/\bsession/, startNouns[startsOf(draft)])}
          </p>
          {draft.job && (
            <span className="mx-2 flex">
              <Switch checked={enabled ?? !trigger?.paused} onChange={setEnabled}>
                Enabled
              </Switch>
            </span>
          )}
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" keys="mod+enter" busy={save.isPending} onClick={submit}>
            {id ? "Save" : `Create ${noun}`}
          </Button>
        </DialogFooter>
      </form>
      <ConfirmDiscard open={leaving} noun={noun} onConfirm={onClose} onClose={() => setLeaving(false)} />
    </DialogFrame>
  );
}
