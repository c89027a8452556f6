import { Plus } from "lucide-react";
import { useState } from "react";
import { useOp } from "@/api";
import { describeSteps } from "@/features/macro/kinds";
import { useRunMacro } from "@/features/trigger/actions";
import { openMacroEditor } from "@/features/trigger/open";
import { sources } from "@/features/trigger/sources";
import { FieldError } from "@/ui/Field";
import { type Entry, matching, Picker } from "./Picker";

/** Lists the macros, and runs the one that is picked. */
export function PickMacro({ from, onDone }: { from: { label: string; back: () => void }; onDone: () => void }) {
  const [typed, setTyped] = useState("");
  const { data, error } = useOp("macros.list", { limit: 1000 });
  const running = useRunMacro();
  const closing = (act: () => void) => () => {
    onDone();
    act();
  };
  const entries = (data?.items ?? []).map(
    ({ id, name, filter, steps = [] }): Entry => ({
      id,
      label: name,
      icon: sources[filter.kind].icon,
      note: describeSteps(steps),
      run: closing(() => running.mutate({ id })),
    }),
  );
  const make: Entry = { id: "new", label: "New macro…", icon: Plus, run: closing(openMacroEditor) };
  const group =
    data?.items.length === 0
      ? { heading: "No macros yet", entries: [make] }
      : { heading: "Macros", entries: matching(entries, typed) };
  return (
    <Picker
      label="Which macro?"
      from={from}
      typed={typed}
      onType={setTyped}
      groups={[group]}
      status={error ? <FieldError error={error.message} /> : !data && "Loading…"}
    />
  );
}
