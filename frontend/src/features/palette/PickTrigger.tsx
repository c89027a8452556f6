import { useState } from "react";
import { type SidebarProject, type Trigger, useAction, useOp } from "@/api";
import { useTriggerActions } from "@/features/trigger/actions";
import { sources } from "@/features/trigger/sources";
import { FieldError } from "@/ui/Field";
import { toast } from "@/ui/toast";
import { type Entry, matching, Picker } from "./Picker";

interface PickTriggerProps {
  from: { label: string; back: () => void };
  projects: SidebarProject[];
  onDone: () => void;
}

/** Lists every trigger, and then what can be done to the one that is picked. */
export function PickTrigger({ from, projects, onDone }: PickTriggerProps) {
  const [typed, setTyped] = useState("");
  const [pickedId, setPickedId] = useState<string>();
  const { data, error } = useOp("app.upcoming", {});
  const triggers = data?.triggers ?? [];
  const picked = triggers.find(({ id }) => id === pickedId);
  if (picked) return <PickAction trigger={picked} back={() => setPickedId(undefined)} onDone={onDone} />;

  const names = new Map(projects.map(({ project }) => [project.id, project.name]));
  const entries = triggers.map(
    ({ id, name, filter, paused, projectId }): Entry => ({
      id,
      label: name,
      icon: sources[filter.kind].icon,
      note: [paused && "Paused", names.get(projectId)].filter(Boolean).join(" · "),
      run: () => setPickedId(id),
    }),
  );
  const none = data ? "No triggers yet. New trigger… makes one." : "Loading…";
  return (
    <Picker
      label="Which trigger?"
      from={from}
      typed={typed}
      onType={setTyped}
      groups={[{ heading: "Triggers", entries: matching(entries, typed) }]}
      status={error ? <FieldError error={error.message} /> : entries.length === 0 && none}
    />
  );
}

function PickAction({ trigger, back, onDone }: { trigger: Trigger; back: () => void; onDone: () => void }) {
  const [typed, setTyped] = useState("");
  const { run, check, edit, toggle, remove } = useTriggerActions(trigger);
  // The page behind may not have the trigger's switch to show the outcome.
  const toggling = useAction(trigger.paused ? "triggers.resume" : "triggers.pause", {
    onSuccess: ({ name, paused }) => toast.say(`${paused ? "Paused" : "Resumed"} ${name}.`),
  });
  const entries = [run, check, edit, { ...toggle, run: () => toggling.mutate({ id: trigger.id }) }, remove].flatMap(
    (action): Entry[] => {
      if (!action) return [];
      const run = () => {
        onDone();
        action.run();
      };
      return [{ ...action, id: action.label, run }];
    },
  );
  return (
    <Picker
      label="Do what?"
      from={{ label: trigger.name, back }}
      typed={typed}
      onType={setTyped}
      groups={[{ heading: "Actions", entries: matching(entries, typed) }]}
    />
  );
}
