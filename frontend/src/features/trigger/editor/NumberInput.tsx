import type { ComponentProps } from "react";
import { Input } from "@/ui/Field";

interface NumberInputProps extends Omit<ComponentProps<"input">, "value" | "onChange"> {
  /** What it starts with. From then on it shows what was typed, so that it can be emptied on the way. */
  value?: number;
  onChange: (value: number) => void;
}

export function NumberInput({ value, onChange, ...rest }: NumberInputProps) {
  return (
    <Input
      type="number"
      className="w-20 text-text"
      defaultValue={value}
      onChange={({ target }) => onChange(Math.trunc(Number(target.value)))}
      {...rest}
    />
  );
}
