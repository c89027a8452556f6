import { X } from "lucide-react";
import { useRef, useState } from "react";
import {
  eventFields,
  type Project,
  type SourceFilter,
  type SourceKind,
  type Trigger,
  type TriggerDraft,
  triggerLimits,
  useOp,
} from "@/api";
import { ChoiceChips } from "@/features/choices/ChoiceChips";
import { resolve } from "@/features/choices/labels";
import { RulesEditor } from "@/features/choices/RulesEditor";
import { Button, IconButton } from "@/ui/Button";
import { Confirm } from "@/ui/Confirm";
import { cx } from "@/ui/cx";
import { DialogFooter, DialogFrame } from "@/ui/Dialog";
import { FieldError } from "@/ui/Field";
import { count } from "@/ui/format";
import { Sentence } from "@/ui/Sentence";
import { Bolt } from "@/ui/SessionState";
import { Notice } from "@/ui/States";
import { sources } from "../sources";
import { firstDraft, withSource } from "./draft";
import { Limits } from "./Limits";
import { Name } from "./Name";
import { PromptEditor } from "./PromptEditor";
import { SourcePicker } from "./SourcePicker";
import { Step } from "./Step";
import { useSave } from "./useSave";

interface TriggerEditorProps {
  project: Project;
  /** The trigger to change, or the source of a new one. */
  from: Trigger | SourceKind;
  onClose: () => void;
}

/** The fields whose faults are shown beside them. Any other fault is shown above the buttons. */
const placed = /^(name|prompt|rules|atOnce|mayWait|filter\.\w+\.\w+)$/;
const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

export function TriggerEditor({ project, from, onClose }: TriggerEditorProps) {
  const id = typeof from === "string" ? undefined : from.id;
  const facts = useOp("projects.facts", { id: project.id }, { staleTime: 0 });
  const defaultBranch = facts.data?.defaultBranch || project.defaultBranch;
  const [first] = useState(() => firstDraft(from, defaultBranch));
  const [draft, setDraft] = useState(first);
  const [leaving, setLeaving] = useState(false);
  const filters = useRef<Partial<Record<SourceKind, SourceFilter>>>({});
  const { form, save, submit } = useSave(project.id, id, onClose);

  const { kind } = draft.filter;
  const source = sources[kind];
  const inFolder = resolve(draft.choices, project.defaults).workspace === "folder";
  const atOnce = inFolder ? 1 : draft.atOnce;
  const fault = save.error;
  const errorAt = (field: string) => (fault?.field === field ? fault.message : undefined);

  function set(change: Partial<TriggerDraft>) {
    setDraft((now) => ({ ...now, ...change }));
    if (fault) save.reset();
  }
  function pickSource(next: SourceKind) {
    filters.current[kind] = draft.filter;
    set(withSource(draft, next, filters.current[next]));
  }
  function leave() {
    if (same(draft, first) || same(draft, firstDraft(kind, defaultBranch))) onClose();
    else setLeaving(true);
  }

  return (
    <DialogFrame
      sticky
      label={id ? "Edit trigger" : "New trigger"}
      width={720}
      initialFocus={() => form.current?.querySelector<HTMLElement>(":checked") ?? true}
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
          if (!save.isPending) save.mutate(draft);
        }}
      >
        <div className="px-6 pt-4.25 pb-4">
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
            When {source.when(draft.filter, defaultBranch)}, start a session in{" "}
            <b>{inFolder ? "the project folder" : "a new worktree"}</b>.{" "}
            {atOnce > 1 ? (
              <>
                Up to <b>{atOnce}</b> at once.
              </>
            ) : (
              <>
                <b>One</b> at a time.
              </>
            )}
          </p>
        </div>

        <div className="min-h-0 overflow-y-auto">
          <Step number={1} title="When should it start?">
            <SourcePicker value={kind} onChange={pickSource} />
          </Step>
          <Step number={2} title={source.question}>
            <source.Section
              filter={draft.filter}
              onChange={(filter) => set({ filter })}
              project={project}
              facts={facts.data}
              errorAt={errorAt}
            />
            {facts.error && (
              <Notice className="text-sm">
                <Sentence text={facts.error.message} />
              </Notice>
            )}
          </Step>
          <Step number={3} title="What does it start?" hint="Type {{ for a field">
            <div
              className={cx(
                "rounded-lg border has-[.cm-focused]:ring-focus",
                errorAt("prompt") ? "border-red" : "border-line-strong",
              )}
            >
              <PromptEditor initial={draft.prompt} fields={eventFields[kind]} onChange={(prompt) => set({ prompt })} />
              <div className="px-3 pt-1 pb-2.5">
                <ChoiceChips
                  value={draft.choices}
                  defaults={project.defaults}
                  onChange={(choices) => set({ choices })}
                />
              </div>
            </div>
            <FieldError error={errorAt("prompt")} />
          </Step>
          <Step
            number={4}
            title="May run without asking"
            summary={draft.rules.length ? count(draft.rules.length, "rule") : "No rules"}
            unfold={first.rules.length > 0 || Boolean(errorAt("rules"))}
          >
            <p className="text-muted text-sm">
              Narrow rules keep sessions from waiting all day for you to allow the tests.
            </p>
            <RulesEditor value={draft.rules} onChange={(rules) => set({ rules })} error={errorAt("rules")} />
          </Step>
          <Step
            number={5}
            title="Limits"
            summary={`${atOnce} at a time, ${draft.mayWait} may wait`}
            unfold={
              first.atOnce !== triggerLimits.atOnce ||
              first.mayWait !== triggerLimits.mayWait ||
              Boolean(errorAt("atOnce") ?? errorAt("mayWait"))
            }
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
              ? "Sessions that have started keep their prompt and choices."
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
