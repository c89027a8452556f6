import type { ReactNode } from "react";
import { Switch } from "@/ui/Switch";

interface OptionProps {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
  /** What it means, in a few words. */
  children: ReactNode;
}

/** A line of the editor with a switch. */
export function Option({ label, checked, onChange, children }: OptionProps) {
  return (
    <div className="flex items-center justify-between gap-4">
      <Switch checked={checked} onChange={onChange}>
        {label}
      </Switch>
      <span className="text-right text-muted text-sm">{children}</span>
    </div>
  );
}
