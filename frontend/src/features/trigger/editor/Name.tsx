import { Pencil } from "lucide-react";

interface NameProps {
  value: string;
  /** The name that follows the source, shown until one is typed. */
  fallback: string;
  onChange: (name: string) => void;
}

/** The editor's title, which can be typed over. */
export function Name({ value, fallback, onChange }: NameProps) {
  return (
    <label className="flex min-w-0 cursor-text items-center gap-1.5 font-semibold text-lg">
      <span className="relative min-w-0">
        {/* The hidden copy gives the input the width of its text. */}
        <span aria-hidden className="invisible block min-w-8 overflow-hidden whitespace-pre px-1.5">
          {value || fallback}
        </span>
        <input
          name="name"
          aria-label="Name"
          autoComplete="off"
          spellCheck={false}
          value={value}
          placeholder={fallback}
          onChange={(event) => onChange(event.target.value)}
          className="absolute inset-0 w-full text-ellipsis rounded-md pl-1 placeholder:text-text focus:placeholder:text-muted"
        />
      </span>
      <Pencil size={13} className="shrink-0 text-muted" />
    </label>
  );
}
