import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";
import { flushSync } from "react-dom";
import { call, Fault, type Trigger, type TriggerDraft } from "@/api";
import { useFaultFocus } from "@/ui/useFaultFocus";

/** Saves the editor's form as a new trigger, or over the one with `id`, and tries it out if it is a macro. */
export function useSave(project: string, id: string | undefined, onSaved: (trigger: Trigger) => void) {
  const form = useRef<HTMLFormElement>(null);

  /** Refuses what the engine would take for something else, as an empty label is a wider filter. */
  function check({ steps, onlyIf = [] }: TriggerDraft) {
    const empty = form.current?.querySelector<HTMLInputElement>("[data-missing]:invalid");
    if (empty) throw new Fault({ kind: "invalid", field: empty.name, message: empty.dataset.missing ?? "" });
    const serverless = onlyIf.findIndex(({ server }) => server === "");
    if (serverless >= 0)
      throw new Fault({ kind: "invalid", field: `onlyIf[${serverless}].server`, message: "Pick the server to ask." });
    if (steps?.length === 0) throw new Fault({ kind: "invalid", field: "steps", message: "Add at least one step." });
  }
  const save = useMutation({
    /** `enabled` is undefined to leave the trigger on or off as it is. */
    async mutationFn({ draft, enabled }: { draft: TriggerDraft; enabled?: boolean }) {
      check(draft);
      const saved = await (id ? call("triggers.update", { id, draft }) : call("triggers.create", { project, draft }));
      return enabled === saved.paused ? call(enabled ? "triggers.resume" : "triggers.pause", { id: saved.id }) : saved;
    },
    onSuccess: onSaved,
  });
  const test = useMutation({
    mutationFn(draft: TriggerDraft) {
      check(draft);
      return call("macros.test", { id: id ?? "", project, draft });
    },
  });
  const fault = save.error ?? test.error;
  useFaultFocus(form, fault);

  /** Forgets what was said of the draft before it changed. */
  function reset() {
    if (save.error) save.reset();
    if (!test.isIdle) test.reset();
  }

  /** Leaves the focused field for a moment first, because a rule that is being typed is added on blur. */
  function submit() {
    const focused = document.activeElement;
    if (focused instanceof HTMLInputElement) {
      flushSync(() => focused.blur());
      focused.focus();
    }
    form.current?.requestSubmit();
  }

  return { form, save, test, fault, reset, submit };
}
