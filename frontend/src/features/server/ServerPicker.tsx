import { Plug, Plus } from "lucide-react";
import { useEffect, useState } from "react";
import { useOp } from "@/api";
import { Button } from "@/ui/Button";
import { FieldError } from "@/ui/Field";
import { SelectChip } from "@/ui/SelectChip";
import { ServerDialog } from "./ServerDialog";

/** Picks an MCP server by name, or adds one. The only one that there is picks itself. */
export function ServerPicker({ value, onChange }: { value: string; onChange: (name: string) => void }) {
  const { data: servers, error } = useOp("servers.list", {});
  const [adding, setAdding] = useState(false);
  const only = !value && servers?.length === 1 ? servers[0]?.name : undefined;
  useEffect(() => {
    if (only) onChange(only);
  }, [only, onChange]);
  return (
    <div className="flex min-h-7 min-w-0 items-center gap-2">
      {servers?.length === 0 && !value ? (
        <span className="text-muted">No MCP servers yet.</span>
      ) : (
        <SelectChip
          label="Server"
          icon={Plug}
          value={value}
          shown={value || "Pick one"}
          options={(servers ?? []).map(({ name, target }) => ({ value: name, label: name, hint: target.slice(0, 80) }))}
          onChange={onChange}
        />
      )}
      <Button size="sm" variant="ghost" icon={Plus} onClick={() => setAdding(true)}>
        Add server…
      </Button>
      <FieldError error={error?.message} />
      {adding && <ServerDialog onSaved={({ name }) => onChange(name)} onClose={() => setAdding(false)} />}
    </div>
  );
}
