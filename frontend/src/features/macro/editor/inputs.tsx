import { Plus, X } from "lucide-react";
import { type ComponentProps, type ReactNode, useRef } from "react";
import { flushSync } from "react-dom";
import { Button, IconButton } from "@/ui/Button";
import { FieldError, Textarea } from "@/ui/Field";

/** A label and its control, side by side. */
export function Line({ label, error, children }: { label: string; error?: string; children: ReactNode }) {
  return (
    <div className="grid grid-cols-[76px_minmax(0,1fr)] gap-y-1">
      <span aria-hidden className="text-muted leading-7">
        {label}
      </span>
      <div className="flex min-h-7 flex-col justify-center gap-1">
        {children}
        <FieldError error={error} />
      </div>
    </div>
  );
}

/** Text that grows with its lines. */
export function Lines({ value, ...rest }: ComponentProps<"textarea"> & { value: string }) {
  const rows = Math.min(8, value.split("\n").length);
  return <Textarea spellCheck={false} autoCapitalize="off" autoCorrect="off" rows={rows} value={value} {...rest} />;
}

interface ListProps {
  /** What one item is called. */
  noun: string;
  name: string;
  placeholder: string;
  items: string[];
  onChange: (items: string[]) => void;
}

/** Texts that stay apart whatever they hold. */
export function List({ noun, name, placeholder, items, onChange }: ListProps) {
  const box = useRef<HTMLDivElement>(null);
  function show(next: string[], focusOn: string) {
    flushSync(() => onChange(next));
    [...(box.current?.querySelectorAll<HTMLElement>(focusOn) ?? [])].at(-1)?.focus();
  }
  return (
    <div ref={box} className="flex flex-col gap-1">
      {items.map((item, i) => (
        <div key={i} className="flex items-center gap-1">
          <Lines
            aria-label={`${noun} ${i + 1}`}
            name={name}
            data-values
            placeholder={placeholder}
            className="mono py-1!"
            value={item}
            onChange={({ target }) => onChange(items.with(i, target.value))}
          />
          <IconButton
            icon={X}
            label={`Remove ${noun.toLowerCase()} ${i + 1}`}
            onClick={() => show(items.toSpliced(i, 1), "button")}
          />
        </div>
      ))}
      <Button
        size="sm"
        variant="ghost"
        icon={Plus}
        className="-ml-2 self-start text-muted"
        onClick={() => show([...items, ""], "textarea")}
      >
        Add {noun.toLowerCase()}
      </Button>
    </div>
  );
}
