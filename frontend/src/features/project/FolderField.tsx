import { Folder, FolderOpen } from "lucide-react";
import type { ReactNode } from "react";
import { desktop, toFault } from "@/api";
import { Button } from "@/ui/Button";
import { Field, Input } from "@/ui/Field";
import { toast } from "@/ui/toast";

/** Opens the system's picker, which only the desktop app has. */
export async function pickFolder(onPicked: (path: string) => void) {
  const picked = await desktop?.PickFolder().catch((reason) => toast.fault(toFault(reason)));
  if (picked) onPicked(picked);
}

interface FolderFieldProps {
  value: string;
  hint: string;
  error?: string;
  onChange: (path: string) => void;
  /** Gets a folder that came from the system's picker. */
  onPicked: (path: string) => void;
  children?: ReactNode;
}

/** A folder, typed or picked. */
export function FolderField({ value, hint, error, onChange, onPicked, children }: FolderFieldProps) {
  return (
    <Field label="Folder" hint={hint} error={error}>
      <div className="flex gap-2">
        <Input
          autoFocus
          icon={Folder}
          placeholder="~/code/api"
          className="flex-1"
          value={value}
          onChange={(event) => onChange(event.target.value)}
        />
        {desktop && (
          <Button icon={FolderOpen} onClick={() => pickFolder(onPicked)}>
            Choose…
          </Button>
        )}
        {children}
      </div>
    </Field>
  );
}
