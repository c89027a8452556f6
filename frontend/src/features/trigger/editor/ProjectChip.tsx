import { FolderGit2 } from "lucide-react";
import { type Project, useOp } from "@/api";
import { SelectChip } from "@/ui/SelectChip";

/** The project of a new macro, which needs one only to watch GitHub. */
export function ProjectChip({ value, onChange }: { value?: Project; onChange: (project?: Project) => void }) {
  const projects = useOp("projects.list", { limit: 1000 }).data?.items ?? [];
  return (
    <SelectChip
      label="Project"
      icon={FolderGit2}
      value={value?.id ?? ""}
      options={[{ value: "", label: "No project" }, ...projects.map(({ id, name }) => ({ value: id, label: name }))]}
      note="A macro needs a project only to watch GitHub."
      onChange={(id) => onChange(projects.find((project) => project.id === id))}
    />
  );
}
