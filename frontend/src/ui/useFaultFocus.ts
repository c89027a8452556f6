import { type RefObject, useEffect } from "react";
import type { Fault } from "@/api";

/** Takes the focus to the field that a fault names, and brings its message into view. */
export function useFaultFocus(form: RefObject<HTMLElement | null>, fault: Fault | null) {
  useEffect(() => {
    if (!fault?.field) return;
    form.current?.querySelector<HTMLElement>(`[name="${CSS.escape(fault.field)}"]`)?.focus();
    form.current?.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
  }, [form, fault]);
}
