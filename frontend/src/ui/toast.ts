import type { ExternalToast } from "sonner";

type Kind = "message" | "error";

/** Time to read a fault, or to reach a button. */
const longMs = 10_000;

function show(kind: Kind, message: string, options?: ExternalToast) {
  void import("./Toasts").then((toasts) => toasts.show(kind, message, options));
}

/** Short notes in the corner of the window. */
export const toast = {
  say: (message: string, action?: { label: string; onClick: () => void }) =>
    show("message", message, action && { action, duration: longMs }),
  fault: (fault: Error) => show("error", fault.message, { duration: longMs }),
  /** Says what was done and offers to take it back. */
  undo: (message: string, undo: () => Promise<unknown>) =>
    show("message", message, { duration: longMs, action: { label: "Undo", onClick: () => undo().catch(toast.fault) } }),
};
