import { Plug, Plus, X } from "lucide-react";
import { type ComponentProps, type ReactNode, useId, useRef } from "react";
import { flushSync } from "react-dom";
import { useOp } from "@/api";
import { Button, IconButton } from "@/ui/Button";
import { FieldError, Input, Textarea } from "@/ui/Field";
import { SelectChip } from "@/ui/SelectChip";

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

export function ServerChip({ value, onChange }: { value?: string; onChange: (server: string) => void }) {
  const { data, error } = useOp("servers.list", {});
  return (
    <SelectChip
      label="Server"
      icon={Plug}
      value={value ?? ""}
      shown={value || "Pick a server"}
      options={(data ?? []).map(({ name }) => ({ value: name, label: name }))}
      note={error?.message ?? (data?.length === 0 && "No servers yet. Add one in Settings.")}
      onChange={onChange}
    />
  );
}

interface SuggestingProps extends ComponentProps<"input"> {
  suggestions: { value: string; label: string }[];
}

/** An input that offers what a server lists, and takes anything. */
export function Suggesting({ suggestions, ...rest }: SuggestingProps) {
  const id = useId();
  return (
    <>
      <Input list={id} className="mono flex-1" {...rest} />
      <datalist id={id}>
        {suggestions.map(({ value, label }) => (
          <option key={value} value={value} label={label} />
        ))}
      </datalist>
    </>
  );
}

interface ResourceProps {
  /** What faults call its parts by, up to the dot. */
  at: string;
  value: { server?: string; resource?: string };
  invalid: boolean;
  onChange: (change: { server?: string; resource?: string }) => void;
}

/** A server and the address of one of its resources. */
export function ResourceInput({ at, value: { server = "", resource = "" }, invalid, onChange }: ResourceProps) {
  const listed = useOp("servers.resources", { server }, { enabled: server !== "" }).data ?? [];
  return (
    <div className="flex min-w-0 flex-1 items-center gap-2">
      <ServerChip value={server} onChange={(server) => onChange({ server })} />
      <Suggesting
        aria-label="Resource"
        aria-invalid={invalid}
        name={`${at}.resource`}
        placeholder="Its address"
        data-values
        required
        data-missing="Give the address of the resource."
        suggestions={listed.map(({ uri, name }) => ({ value: uri, label: name }))}
        value={resource}
        onChange={({ target }) => onChange({ resource: target.value })}
      />
    </div>
  );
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
