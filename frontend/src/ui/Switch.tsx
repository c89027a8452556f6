import type { ReactNode } from "react";

interface SwitchProps {
  checked: boolean;
  onChange: (checked: boolean) => void;
  /** The name of a switch that has no children to show. */
  label?: string;
  children?: ReactNode;
}

export function Switch({ checked, onChange, label, children }: SwitchProps) {
  return (
    <button
      type="button"
      role="switch"
      aria-checked={checked}
      aria-label={label}
      onClick={() => onChange(!checked)}
      className="group/switch inline-flex shrink-0 items-center gap-2 rounded-full"
    >
      <span className="h-4.5 w-7.5 rounded-full bg-line-strong p-0.5 transition-colors group-aria-checked/switch:bg-action">
        <span className="block size-3.5 rounded-full bg-white transition-transform group-aria-checked/switch:translate-x-3" />
      </span>
      {children}
    </button>
  );
}
