import type { ExternalToast } from "sonner";

type Kind = "message" | "error";

function show(kind: Kind, message: string, options?: ExternalToast) {
  void import("./Toasts").then((toasts) => toasts.show(kind, message, options));
}

/** Short notes in the corner of the window. */
export const toast = {
  say: (message: string, action?: { label: string; onClick: () => void }) => show("message", message, { action }),
  fault: (fault: Error) => show("error", fault.message, { duration: 10_000 }),
  /** Says what was done and offers to take it back. */
  undo: (message: string, undo: () => Promise<unknown>) =>
    show("message", message, { duration: 10_000, action: { label: "Undo", onClick: () => undo().catch(toast.fault) } }),
};
