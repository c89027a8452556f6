import { ChevronRight } from "lucide-react";
import { cx } from "./cx";

/** Shows whether a fold is open. */
export function Chevron({ open, className }: { open: boolean; className?: string }) {
  return <ChevronRight size={13} className={cx("shrink-0 text-muted", open && "rotate-90", className)} />;
}
