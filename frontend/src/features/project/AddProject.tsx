import { Folder, FolderOpen } from "lucide-react";
import { useState } from "react";
import { desktop, toFault, useAction } from "@/api";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Field, Input } from "@/ui/Field";
import { navigate } from "@/ui/router";
import { toast } from "@/ui/toast";

/** Takes a folder, typed or picked, and opens the new project's triggers. */
export function AddProjectForm({ onAdded }: { onAdded?: () => void }) {
  const [path, setPath] = useState("");
  const add = useAction("projects.add", {
    quiet: true,
    onSuccess({ id }) {
      onAdded?.();
      navigate({ page: "project", id, tab: "triggers" });
    },
  });

  async function pick() {
    const picked = await desktop?.PickFolder().catch((reason) => toast.fault(toFault(reason)));
    if (!picked) return;
    setPath(picked);
    add.mutate({ path: picked });
  }

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (desktop && !path.trim()) void pick();
        else add.mutate({ path });
      }}
    >
      <Field
        label="Folder"
        hint="A git checkout on this computer. Triggers need it to have a GitHub remote."
        error={add.error?.message}
      >
        <div className="flex gap-2">
          <Input
            autoFocus
            icon={Folder}
            placeholder="~/code/api"
            className="flex-1"
            value={path}
            onChange={(event) => setPath(event.target.value)}
          />
          {desktop && (
            <Button icon={FolderOpen} onClick={pick}>
              Choose…
            </Button>
          )}
          <Button type="submit" variant="primary" busy={add.isPending}>
            Add project
          </Button>
        </div>
      </Field>
    </form>
  );
}

export function AddProjectDialog({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Add project" width={540} onClose={onClose}>
      <AddProjectForm onAdded={onClose} />
    </Dialog>
  );
}
