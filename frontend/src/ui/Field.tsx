import type { LucideIcon } from "lucide-react";
import { type ComponentProps, createContext, type ReactNode, use, useId } from "react";
import { cx } from "./cx";
import { Sentence } from "./Sentence";

const FieldContext = createContext<{ id?: string; "aria-describedby"?: string; "aria-invalid"?: boolean }>({});

interface FieldProps {
  label: string;
  hint?: ReactNode;
  error?: string;
  /** Puts the control to the right of its label, as a row of a card. */
  row?: boolean;
  className?: string;
  children: ReactNode;
}

/** Labels the Input or Textarea inside it, with a hint and an error. */
export function Field({ label, hint, error, row, className, children }: FieldProps) {
  const id = useId();
  const control = (
    <FieldContext value={{ id, "aria-describedby": `${id}-hint ${id}-error`, "aria-invalid": Boolean(error) }}>
      {children}
    </FieldContext>
  );
  return (
    <div className={cx(row ? "flex items-center gap-6 px-4 py-2.5" : "min-w-0", className)}>
      <div className={cx("flex min-w-0 flex-1 flex-col", !row && "gap-1")}>
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {!row && control}
        {hint && (
          <p id={`${id}-hint`} className="wrap-anywhere text-muted text-sm">
            {hint}
          </p>
        )}
        <FieldError id={`${id}-error`} error={error} />
      </div>
      {row && control}
    </div>
  );
}

export function FieldError({ id, error }: { id?: string; error?: string }) {
  if (!error) return null;
  return (
    <p id={id} role="alert" className="wrap-anywhere text-red text-sm">
      <Sentence text={error} />
    </p>
  );
}

const boxClass =
  "w-full rounded-control border border-line-strong bg-raised px-2.5 focus:ring-focus aria-invalid:border-red";

/** A line of text. `className` sizes it and sets its font. */
export function Input({ icon: Icon, className, ...rest }: ComponentProps<"input"> & { icon?: LucideIcon }) {
  return (
    <span className={cx("relative flex min-w-0 items-center", className)}>
      {Icon && <Icon size={13} className="pointer-events-none absolute left-2.5 text-muted" />}
      <input
        spellCheck={false}
        autoComplete="off"
        autoCapitalize="off"
        autoCorrect="off"
        className={cx(boxClass, "h-7", Icon && "pl-7.5")}
        {...use(FieldContext)}
        {...rest}
      />
    </span>
  );
}

export function Textarea({ className, ...rest }: ComponentProps<"textarea">) {
  return <textarea className={cx(boxClass, "resize-none py-1.5", className)} {...use(FieldContext)} {...rest} />;
}
