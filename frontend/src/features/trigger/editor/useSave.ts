import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { flushSync } from "react-dom";
import { call, Fault, type TriggerDraft } from "@/api";

/** Saves the editor's form as a new trigger, or over the one with `id`, and takes the focus to a field at fault. */
export function useSave(project: string, id: string | undefined, onSaved: () => void) {
  const form = useRef<HTMLFormElement>(null);
  const save = useMutation({
    mutationFn(draft: TriggerDraft) {
      // The engine would take an empty label or login for a wider filter than the one on show.
      const empty = form.current?.querySelector<HTMLInputElement>("[data-missing]:invalid");
      if (empty) throw new Fault({ kind: "invalid", field: empty.name, message: empty.dataset.missing ?? "" });
      return id ? call("triggers.update", { id, draft }) : call("triggers.create", { project, draft });
    },
    onSuccess: onSaved,
  });

  const fault = save.error;
  useEffect(() => {
    if (!fault?.field) return;
    form.current?.querySelector<HTMLElement>(`[name="${CSS.escape(fault.field)}"]`)?.focus();
    form.current?.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
  }, [fault]);

  /** Leaves the focused field for a moment first, because a rule that is being typed is added on blur. */
  function submit() {
    const focused = document.activeElement;
    if (focused instanceof HTMLInputElement) {
      flushSync(() => focused.blur());
      focused.focus();
    }
    form.current?.requestSubmit();
  }

  return { form, save, submit };
}
