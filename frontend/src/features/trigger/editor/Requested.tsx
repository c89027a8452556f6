import { useEffect, useState } from "react";
import { call, type Project, type Trigger } from "@/api";
import { navigate } from "@/ui/router";
import { toast } from "@/ui/toast";
import { closeTriggerEditor, type EditorRequest } from "../open";
import { homeOf } from "../starts";
import { TriggerEditor } from "./TriggerEditor";

/** Reads what the editor was asked for once, so that no later change resets what is being typed. */
export function Requested({ projectId, triggerId, start = {}, onSaved }: EditorRequest) {
  const [found, setFound] = useState<[Project | undefined, Trigger | undefined]>();
  useEffect(() => {
    Promise.all([
      projectId ? call("projects.get", { id: projectId }) : undefined,
      triggerId ? call("triggers.get", { id: triggerId }) : undefined,
    ]).then(setFound, (fault) => {
      toast.fault(fault);
      closeTriggerEditor();
    });
  }, [projectId, triggerId]);
  if (!found) return null;

  function saved(trigger: Trigger) {
    closeTriggerEditor();
    onSaved?.();
    if (!triggerId) navigate(homeOf({ ...trigger, projectId: projectId ?? "" }));
  }
  const [project, trigger] = found;
  return (
    <TriggerEditor project={project} trigger={trigger} start={start} onSaved={saved} onClose={closeTriggerEditor} />
  );
}
