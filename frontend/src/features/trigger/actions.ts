import { CirclePlay, type LucideIcon, Pause, Pencil, Play, RefreshCw, Trash2 } from "lucide-react";
import { call, type Trigger, useAction } from "@/api";
import { navigate } from "@/ui/router";
import { toast } from "@/ui/toast";
import { openTriggerEditor } from "./open";

export interface TriggerAction {
  label: string;
  icon: LucideIcon;
  danger?: boolean;
  busy?: boolean;
  run: () => void;
}

/** Runs a macro by hand, and says so with the way to its record. */
export function useRunMacro() {
  return useAction("macros.run", {
    onSuccess: ({ id, name }) =>
      toast.say(`Started ${name}.`, { label: "Show", onClick: () => navigate({ page: "macros", id }) }),
  });
}

/**
 * What can be done to a trigger; `all` is in the order of a menu. Checking and deleting say their
 * outcome in a toast, even if the caller has gone by then. A schedule or a macro by hand has nothing to check.
 */
export function useTriggerActions({ id, projectId, name, paused, filter, job, steps }: Trigger) {
  const running = useRunMacro();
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
  const check: TriggerAction | undefined =
    filter.schedule || filter.kind === "hand"
      ? undefined
      : { label: "Check now", icon: RefreshCw, busy: checking.isPending, run: () => checking.mutate({ id }) };
  const toggle: TriggerAction = {
    label: job ? `Turn ${paused ? "on" : "off"}` : paused ? "Resume" : "Pause",
    icon: paused ? Play : Pause,
    run: () => toggling.mutate({ id }),
  };
  const remove: TriggerAction = { label: "Delete", icon: Trash2, danger: true, run: () => removing.mutate({ id }) };
  const run: TriggerAction | undefined = steps && {
    label: "Run",
    icon: CirclePlay,
    busy: running.isPending,
    run: () => running.mutate({ id }),
  };
  return {
    edit,
    run,
    check,
    toggle,
    remove,
    all: [edit, run, check, toggle, remove].filter((each) => each !== undefined),
  };
}
