import { type LucideIcon, Pause, Pencil, Play, RefreshCw, Trash2 } from "lucide-react";
import { call, type Trigger, useAction } from "@/api";
import { toast } from "@/ui/toast";
import { openTriggerEditor } from "./open";

export interface TriggerAction {
  label: string;
  icon: LucideIcon;
  danger?: boolean;
  busy?: boolean;
  run: () => void;
}

/**
 * What can be done to a trigger; `all` is in the order of a menu. Checking and deleting say their
 * outcome in a toast, even if the caller has gone by then. A schedule has nothing to check.
 */
export function useTriggerActions({ id, projectId, name, paused, filter }: Trigger) {
  const checking = useAction("triggers.check", { onSuccess: ({ message }) => toast.say(message) });
  const toggling = useAction(paused ? "triggers.resume" : "triggers.pause");
  const removing = useAction("triggers.delete", {
    onSuccess: () => toast.undo(`Deleted ${name}.`, () => call("triggers.restore", { id })),
  });

  const edit: TriggerAction = {
    label: "Edit…",
    icon: Pencil,
    run: () => openTriggerEditor({ projectId, triggerId: id }),
  };
  const check: TriggerAction | undefined = filter.schedule
    ? undefined
    : { label: "Check now", icon: RefreshCw, busy: checking.isPending, run: () => checking.mutate({ id }) };
  const toggle: TriggerAction = {
    label: paused ? "Resume" : "Pause",
    icon: paused ? Play : Pause,
    run: () => toggling.mutate({ id }),
  };
  const remove: TriggerAction = { label: "Delete", icon: Trash2, danger: true, run: () => removing.mutate({ id }) };
  return { edit, check, toggle, remove, all: [edit, ...(check ? [check] : []), toggle, remove] };
}
