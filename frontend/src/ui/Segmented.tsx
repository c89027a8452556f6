import { useId } from "react";

interface SegmentedProps<T extends string> {
  label: string;
  value: T;
  options: readonly { value: T; label: string }[];
  onChange: (value: T) => void;
}

/** Lies over its label, so that a click lands on the input itself. */
export const coveringInputClass =
  "absolute -inset-px size-[calc(100%+2px)] appearance-none rounded-[inherit] outline-violet/35 outline-offset-0 focus-visible:border focus-visible:border-violet";

/** A few choices side by side, of which one is on. */
export function Segmented<T extends string>({ label, value, options, onChange }: SegmentedProps<T>) {
  const name = useId();
  return (
    <div role="radiogroup" aria-label={label} className="inline-flex shrink-0 rounded-lg bg-sunken p-px">
      {options.map((option) => (
        <label
          key={option.value}
          className="relative flex h-6.5 items-center whitespace-nowrap rounded-control border border-transparent px-2.5 text-muted hover:text-text has-checked:border-line has-checked:bg-raised has-checked:font-medium has-checked:text-text has-checked:shadow-card dark:has-checked:bg-selected"
        >
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            onChange={() => onChange(option.value)}
            className={coveringInputClass}
          />
          {option.label}
        </label>
      ))}
    </div>
  );
}
