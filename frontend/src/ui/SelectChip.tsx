import { Menu as Base } from "@base-ui/react/menu";
import { Check, ChevronDown, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./Button";
import { Menu, menuItemClass } from "./Menu";

export interface Option<T extends string> {
  value: T;
  label: string;
  hint?: string;
}

interface SelectChipProps<T extends string> {
  /** What is being chosen, such as "Model". The chip's name is "Model: Sonnet". */
  label: string;
  icon?: LucideIcon;
  value: T;
  options: readonly Option<T>[];
  onChange: (value: T) => void;
  /** The chip's text, when that is not the chosen option's label. */
  shown?: string;
  /** Nothing is chosen anywhere, so the chip shows only its label. */
  unset?: boolean;
  /** A line under the options, such as why some are missing. */
  note?: ReactNode;
  disabled?: boolean;
}

/** A small button that shows one choice and opens the others. */
export function SelectChip<T extends string>(props: SelectChipProps<T>) {
  const { label, icon: Icon, value, options, onChange, unset, note, disabled } = props;
  const shown = props.shown ?? options.find((option) => option.value === value)?.label ?? value;
  return (
    <Menu
      align="start"
      trigger={
        <Button size="sm" aria-label={`${label}: ${shown}`} disabled={disabled}>
          {Icon && <Icon size={12} className="text-muted" />}
          <span className={unset ? "text-muted" : "max-w-52 truncate"}>{unset ? label : shown}</span>
          <ChevronDown size={12} className="text-muted" />
        </Button>
      }
    >
      <Base.RadioGroup value={value} onValueChange={(picked: T) => onChange(picked)}>
        {options.map((option) => (
          <Base.RadioItem key={option.value} value={option.value} closeOnClick className={menuItemClass}>
            <span className="min-w-0 flex-1">
              <span className="block truncate">{option.label}</span>
              {option.hint && <span className="wrap-anywhere block text-muted text-sm">{option.hint}</span>}
            </span>
            <Check size={14} className={option.value === value ? "shrink-0 text-violet" : "invisible shrink-0"} />
          </Base.RadioItem>
        ))}
      </Base.RadioGroup>
      {note && <p className="px-2 py-1 text-muted text-sm">{note}</p>}
    </Menu>
  );
}
