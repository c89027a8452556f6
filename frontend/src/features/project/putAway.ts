import { call } from "@/api";
import { toast } from "@/ui/toast";

/** Archives or deletes a session, and offers Undo. */
export function putAway(operation: "sessions.archive" | "sessions.delete", id: string) {
  return call(operation, { id }).then(
    ({ message }) => toast.undo(message, () => call("sessions.restore", { id })),
    toast.fault,
  );
}
