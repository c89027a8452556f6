import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Chevron } from "@/ui/Chevron";

interface FoldLineProps {
  icon: LucideIcon;
  open: boolean;
  onToggle: () => void;
  line: ReactNode;
  /** Mounted only while open. */
  children: ReactNode;
}

/** One quiet line that opens to show more. */
export function FoldLine({ icon: Icon, open, onToggle, line, children }: FoldLineProps) {
  return (
    <>
      <button
        type="button"
        aria-expanded={open}
        onClick={onToggle}
        className="group flex min-h-6 max-w-full items-center gap-2 whitespace-nowrap rounded text-muted"
      >
        <Icon size={14} className="shrink-0" />
        {line}
        <Chevron
          open={open}
          className={open ? "" : "opacity-0 group-hover:opacity-100 group-focus-visible:opacity-100"}
        />
      </button>
      {open && <div className="mt-0.5 mb-2 ml-5.5 flex flex-col gap-1.5">{children}</div>}
    </>
  );
}
