import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { cx } from "./cx";
import { Kbd } from "./Kbd";

const variants = {
  primary: "border-transparent bg-action text-white hover:brightness-110",
  secondary: "border-line-strong bg-raised hover:bg-selected/60",
  ghost: "border-transparent hover:bg-selected",
  danger: "border-red/40 bg-raised text-red hover:bg-red-soft",
};
const sizes = { md: "h-7 px-2.5", sm: "h-6 px-2 text-sm" };
const base =
  "inline-flex shrink-0 select-none items-center justify-center rounded-control disabled:pointer-events-none disabled:opacity-50";

/** The look of a button, for a link or a library's part. */
export function buttonClass(variant: keyof typeof variants = "secondary", size: keyof typeof sizes = "md") {
  return cx(base, "gap-1.5 whitespace-nowrap border font-medium", variants[variant], sizes[size]);
}

interface ButtonProps extends ComponentProps<"button"> {
  variant?: keyof typeof variants;
  size?: keyof typeof sizes;
  icon?: LucideIcon;
  /** A hint such as "mod+enter". It binds nothing. */
  keys?: string;
  /** Shows a spinner and ignores presses, but keeps the focus. */
  busy?: boolean;
}

export function Button({ variant, size, icon: Icon, keys, busy, className, children, onClick, ...rest }: ButtonProps) {
  const iconSize = size === "sm" ? 12 : 13;
  return (
    <button
      type="button"
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      className={cx(buttonClass(variant, size), className)}
      {...rest}
    >
      {busy ? <LoaderCircle size={iconSize} className="motion-safe:animate-spin" /> : Icon && <Icon size={iconSize} />}
      {children}
      {keys && <Kbd keys={keys} className={variant === "primary" ? "text-white/90" : undefined} />}
    </button>
  );
}

/** The look of a button that is only an icon. */
export const iconButtonClass = cx(base, "size-6 text-muted hover:bg-text/8 hover:text-text aria-expanded:bg-text/8");

interface IconButtonProps extends ComponentProps<"button"> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ icon: Icon, label, className, ...rest }: IconButtonProps) {
  return (
    <button type="button" aria-label={label} title={label} className={cx(iconButtonClass, className)} {...rest}>
      <Icon size={15} />
    </button>
  );
}
