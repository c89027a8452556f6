import { Plus, X } from "lucide-react";
import { useRef, useState } from "react";
import { Button, IconButton } from "@/ui/Button";
import { FieldError, Input } from "@/ui/Field";

interface RulesEditorProps {
  value: string[];
  onChange: (rules: string[]) => void;
  /** Why the engine refused a rule. */
  error?: string;
}

/** Edits what may run without asking. A rule is added on Return, or when the focus leaves it. */
export function RulesEditor({ value, onChange, error }: RulesEditorProps) {
  const [typed, setTyped] = useState("");
  const input = useRef<HTMLInputElement>(null);

  function add() {
    const rule = typed.trim();
    if (rule && !value.includes(rule)) onChange([...value, rule]);
    setTyped("");
  }
  function remove(rule: string) {
    onChange(value.filter((other) => other !== rule));
    input.current?.focus();
  }

  return (
    <div className="flex flex-col gap-2">
      <div className="flex gap-2">
        <Input
          ref={input}
          aria-label="New rule"
          placeholder="Bash(go test *)"
          className="mono flex-1"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          onBlur={add}
          onKeyDown={(event) => {
            if (event.key !== "Enter") return;
            event.preventDefault();
            add();
          }}
        />
        <Button icon={Plus} onClick={() => input.current?.focus()}>
          Add rule
        </Button>
      </div>
      {value.length > 0 && (
        <ul aria-label="Rules" className="flex flex-wrap gap-1.5">
          {value.map((rule) => (
            <li key={rule} className="flex min-w-0 items-center gap-0.5 rounded-control bg-sunken pl-2">
              <code className="mono wrap-anywhere">{rule}</code>
              <IconButton icon={X} label={`Remove ${rule}`} onClick={() => remove(rule)} />
            </li>
          ))}
        </ul>
      )}
      <FieldError error={error} />
    </div>
  );
}
