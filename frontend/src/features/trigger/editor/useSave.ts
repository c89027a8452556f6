import { useMutation } from "@tanstack/react-query";
import { type RefObject, useEffect, useRef } from "react";
import { flushSync } from "react-dom";
import { call, Fault, type TriggerDraft } from "@/api";

/** Takes the focus to the field that a fault names, and brings its message into view. */
export function useFaultFocus(form: RefObject<HTMLElement | null>, fault: Fault | null) {
  useEffect(() => {
    if (!fault?.field) return;
    form.current?.querySelector<HTMLElement>(`[name="${CSS.escape(fault.field)}"]`)?.focus();
    form.current?.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
  }, [form, fault]);
}

/** Saves the editor's form as a new trigger, or over the one with `id`. */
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

  useFaultFocus(form, save.error);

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
