import { cx } from "./cx";
import { keyLabel } from "./shortcuts";

/** A hint at a shortcut, such as "mod+k". It is no part of its control's name. */
export function Kbd({ keys, className = "text-muted" }: { keys: string; className?: string }) {
  return (
    <span aria-hidden className={cx("font-normal text-xs", className)}>
      {keyLabel(keys)}
    </span>
  );
}
