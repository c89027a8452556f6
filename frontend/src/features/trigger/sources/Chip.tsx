interface ChipProps {
  text: string;
  /** The name, if the text is short for it. */
  label?: string;
  on: boolean;
  onClick: () => void;
}

/** One of several things that can be on together. */
export function Chip({ text, label, on, onClick }: ChipProps) {
  return (
    <button
      type="button"
      aria-label={label}
      aria-pressed={on}
      onClick={onClick}
      className="h-6 max-w-56 truncate rounded-full border border-line-strong px-2.5 font-medium text-muted text-sm hover:text-text aria-pressed:border-violet aria-pressed:bg-violet-soft aria-pressed:text-violet"
    >
      {text}
    </button>
  );
}

/** Takes an item out of a list that has it, and adds it to one that does not. */
export function toggled<T>(list: T[], item: T): T[] {
  return list.includes(item) ? list.filter((other) => other !== item) : [...list, item];
}
