import { GitBranch, MessagesSquare, Settings, SquarePen, Zap } from "lucide-react";
import type { Project } from "@/api";
import { Menu, MenuItem, MenuSeparator } from "@/ui/Menu";
import type { ProjectTab } from "@/ui/route";
import { navigate } from "@/ui/router";

export function ProjectMenu({ project: { id, name } }: { project: Project }) {
  const go = (tab: ProjectTab) => () => navigate({ page: "project", id, tab });
  return (
    <Menu label={`More for ${name}`} align="start">
      <MenuItem icon={SquarePen} onClick={() => navigate({ page: "new", projectId: id })}>
        New session
      </MenuItem>
      <MenuSeparator />
      <MenuItem icon={MessagesSquare} onClick={go("sessions")}>
        Sessions
      </MenuItem>
      <MenuItem icon={Zap} onClick={go("triggers")}>
        Triggers…
      </MenuItem>
      <MenuItem icon={GitBranch} onClick={go("worktrees")}>
        Worktrees
      </MenuItem>
      <MenuItem icon={Settings} onClick={go("settings")}>
        Settings
      </MenuItem>
    </Menu>
  );
}
