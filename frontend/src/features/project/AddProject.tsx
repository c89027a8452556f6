import { useState } from "react";
import { call, desktop, type Project, useAction } from "@/api";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { navigate } from "@/ui/router";
import { Switch } from "@/ui/Switch";
import { toast } from "@/ui/toast";
import { FolderField, pickFolder } from "./FolderField";

/** It outlives the form, which closes as soon as the project is there. */
async function keepWarm(id: string) {
  const { repo, unapproved } = await call("repos.onboard", { repo: id });
  const show = () => navigate({ page: "repositories", id });
  if (unapproved.includes("install")) {
    toast.say(`${repo} warms up once you approve its install command.`, { label: "Review", onClick: show });
  } else {
    toast.say(`${repo} is warming up.`, { label: "Show", onClick: show });
  }
}

/** Takes a folder and opens the new project's triggers. */
export function AddProjectForm({ onAdded }: { onAdded?: (project: Project) => void }) {
  const [path, setPath] = useState("");
  const [warm, setWarm] = useState(false);
  const add = useAction("projects.add", {
    quiet: true,
    onSuccess(project) {
      if (warm) keepWarm(project.id).catch(toast.fault);
      onAdded?.(project);
      navigate({ page: "project", id: project.id, tab: "triggers" });
    },
  });

  function addPicked(picked: string) {
    setPath(picked);
    add.mutate({ path: picked });
  }

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (desktop && !path.trim()) void pickFolder(addPicked);
        else add.mutate({ path });
      }}
    >
      <FolderField
        value={path}
        hint="A git checkout on this computer. Triggers for CI and issues need a GitHub remote."
        error={add.error?.message}
        onChange={setPath}
        onPicked={addPicked}
      >
        <Button type="submit" variant="primary" busy={add.isPending}>
          Add project
        </Button>
      </FolderField>
      <p className="mt-3 flex items-center gap-2">
        <Switch checked={warm} onChange={setWarm}>
          Keep it warm
        </Switch>
        <span className="text-muted text-sm">· an installed worktree waits for its next session</span>
      </p>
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
