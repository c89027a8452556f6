import { Boundary } from "@/ui/Boundary";
import { onDemand } from "@/ui/onDemand";
import { useEditorRequest } from "./open";

const Requested = onDemand(async () => (await import("./editor/Requested")).Requested);

/** Where openTriggerEditor shows the editor. The app has one. */
export function TriggerEditorHost() {
  const request = useEditorRequest();
  return (
    request && (
      <Boundary>
        <Requested {...request} />
      </Boundary>
    )
  );
}
