import { Plus, Trash2 } from "lucide-react";
import type { MouseEvent } from "react";
import { flushSync } from "react-dom";
import type { Variable } from "@/api";
import { Button, IconButton } from "@/ui/Button";
import { FieldError, Input } from "@/ui/Field";
import { Switch } from "@/ui/Switch";

interface VariablesProps {
  title: string;
  /** What one of them is called. */
  noun: string;
  value: Variable[];
  /** Those that are saved, whose secrets the keyring has. */
  saved?: Variable[];
  error?: string;
  onChange: (value: Variable[]) => void;
}

/** Edits a server's headers or its environment. */
export function Variables({ title, noun, value, saved = [], error, onChange }: VariablesProps) {
  const set = (at: number, change: Partial<Variable>) =>
    onChange(value.map((each, i) => (i === at ? { ...each, ...change } : each)));
  const kept = (name: string) => saved.some((each) => each.secret && each.name === name);
  function add({ currentTarget }: MouseEvent) {
    flushSync(() => onChange([...value, { name: "", value: "" }]));
    currentTarget.parentElement?.querySelector<HTMLElement>(":scope > div:last-of-type input")?.focus();
  }
  return (
    <fieldset className="flex min-w-0 flex-col gap-1.5">
      <legend className="mb-1 font-medium">{title}</legend>
      {value.map(({ name, value: text, secret = false }, i) => (
        <div key={i} className="flex items-center gap-2">
          <Input
            aria-label={`Name of ${noun} ${i + 1}`}
            placeholder="Name"
            className="mono w-40"
            value={name}
            onChange={(event) => set(i, { name: event.target.value })}
          />
          <Input
            aria-label={`Value of ${noun} ${i + 1}`}
            type={secret ? "password" : "text"}
            placeholder={secret && kept(name) ? "Unchanged" : "Value"}
            className="mono flex-1"
            value={text}
            onChange={(event) => set(i, { value: event.target.value })}
          />
          <Switch checked={secret} onChange={(on) => set(i, { secret: on })}>
            Secret
          </Switch>
          <IconButton
            icon={Trash2}
            label={`Remove ${noun} ${i + 1}`}
            onClick={() => onChange(value.filter((_, other) => other !== i))}
          />
        </div>
      ))}
      <FieldError error={error} />
      <Button size="sm" icon={Plus} className="self-start" onClick={add}>
        Add {noun}
      </Button>
    </fieldset>
  );
}
