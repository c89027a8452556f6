import type { SectionName } from "@/api";
import { Switch } from "@/ui/Switch";

export const sectionLabels: Record<SectionName, string> = {
  settings: "Settings",
  profiles: "Profiles",
  projects: "Projects",
  pipelines: "Pipelines",
  triggers: "Triggers and macros",
  servers: "MCP servers",
};

interface SectionPickerProps {
  among: SectionName[];
  value: SectionName[];
  onChange: (value: SectionName[]) => void;
}

export function SectionPicker({ among, value, onChange }: SectionPickerProps) {
  return (
    <fieldset aria-label="Sections" className="flex flex-wrap gap-x-5 gap-y-2">
      {among.map((name) => (
        <Switch
          key={name}
          checked={value.includes(name)}
          onChange={(on) => onChange(among.filter((each) => (each === name ? on : value.includes(each))))}
        >
          {sectionLabels[name]}
        </Switch>
      ))}
    </fieldset>
  );
}
