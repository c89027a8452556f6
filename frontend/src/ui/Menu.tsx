import { Menu as Base } from "@base-ui/react/menu";
import { Ellipsis, type LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { IconButton } from "./Button";
import { cx } from "./cx";
import { Kbd } from "./Kbd";

interface MenuProps {
  /** Names the ⋯ button. */
  label?: string;
  /** Replaces the ⋯ button. */
  trigger?: ReactElement;
  align?: "start" | "end";
  className?: string;
  children: ReactNode;
}

export function Menu({ label = "More", trigger, align = "end", className, children }: MenuProps) {
  return (
    <Base.Root>
      <Base.Trigger render={trigger ?? <IconButton icon={Ellipsis} label={label} className={className} />} />
      <Base.Portal>
        <Base.Positioner align={align} sideOffset={4} className="z-50">
          <Base.Popup className="max-h-(--available-height) min-w-44 max-w-sm overflow-y-auto rounded-card border bg-raised p-1 shadow-float outline-none">
            {children}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}

export const menuItemClass =
  "flex cursor-default select-none items-center gap-2 rounded-md px-2 py-1 outline-none data-highlighted:bg-selected data-disabled:opacity-50";

interface MenuItemProps {
  icon?: LucideIcon;
  keys?: string;
  danger?: boolean;
  disabled?: boolean;
  onClick: () => void;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, keys, danger, children, ...rest }: MenuItemProps) {
  return (
    <Base.Item className={cx(menuItemClass, danger && "text-red")} {...rest}>
      {Icon && <Icon size={14} className={cx("shrink-0", !danger && "text-muted")} />}
      <span className="flex-1 truncate">{children}</span>
      {keys && <Kbd keys={keys} />}
    </Base.Item>
  );
}

export function MenuSeparator() {
  return <Base.Separator className="-mx-1 my-1 border-t" />;
}
