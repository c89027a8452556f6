import { useEffect, useEffectEvent, useState } from "react";
import { onDesktop, type SidebarProject, useOp } from "@/api";
import type { PaletteStep } from "@/features/palette/Palette";
import { navigate, type Route } from "@/ui/router";
import { covered } from "@/ui/shortcuts";
import { toast } from "@/ui/toast";
import { type CommandId, useCommands } from "./commands";
import { nextNeedingYou } from "./next";

/** Runs the commands, whether they come from a key, a menu, the palette or a button, and holds the dialog that one opened. */
export function useShell(route: Route, projects: SidebarProject[]) {
  const [dialog, setDialog] = useState<PaletteStep | "add-project" | "shortcuts">();
  const sessionId = route.page === "session" ? route.id : "";
  // The sidebar lacks old and archived sessions.
  const session = useOp("sessions.get", { id: sessionId }, { enabled: sessionId !== "" }).data;
  const currentId = route.page === "project" ? route.id : route.page === "new" ? route.projectId : session?.projectId;
  const newSession: Route = { page: "new", projectId: currentId };

  function run(id: CommandId): void {
    setDialog(undefined);
    switch (id) {
      case "new-session":
        navigate(newSession);
        break;
      case "needs-you":
      case "upcoming":
      case "pipelines":
      case "macros":
      case "repositories":
      case "away":
      case "settings":
        navigate({ page: id });
        break;
      case "notifications":
        navigate({ page: "settings", section: "notifications" });
        break;
      case "servers":
        navigate({ page: "settings", section: "mcp-servers" });
        break;
      case "backup":
        navigate({ page: "settings", section: "export-and-import" });
        break;
      case "project-triggers":
        if (currentId) navigate({ page: "project", id: currentId, tab: "triggers" });
        else setDialog("triggers");
        break;
      case "next": {
        const next = nextNeedingYou(projects, sessionId);
        if (next) navigate({ page: "session", id: next.id });
        else toast.say("Nothing needs you.");
        break;
      }
      default:
        setDialog(id);
    }
  }

  /** Any dialog but the palette and the sheet may hold what the user has typed. */
  const occupied = () => (dialog ? dialog === "add-project" : covered());

  useCommands((id) => {
    if (occupied()) return;
    if (id === dialog) setDialog(undefined);
    else run(id);
  });

  const onRaised = useEffectEvent(() => {
    if (!occupied() && session?.state !== "needs-you" && nextNeedingYou(projects)) run("needs-you");
  });
  useEffect(() => onDesktop("raised", () => onRaised()), []);

  return { dialog, close: () => setDialog(undefined), run, currentId, newSession };
}
