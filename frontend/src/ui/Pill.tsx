import type { ComponentProps } from "react";
import { cx } from "./cx";

/** The colours of a pill or a notice, by what they mean. */
export const tones = {
  neutral: "bg-sunken text-muted dark:bg-selected",
  violet: "bg-violet-soft text-violet",
  amber: "bg-amber-soft text-amber",
  blue: "bg-blue-soft text-blue",
  green: "bg-green-soft text-green",
  red: "bg-red-soft text-red",
};

export type Tone = keyof typeof tones;

export function Pill({ tone = "neutral", className, ...rest }: ComponentProps<"span"> & { tone?: Tone }) {
  return (
    <span
      className={cx("max-w-56 shrink-0 truncate rounded-full px-2 font-medium text-sm/5", tones[tone], className)}
      {...rest}
    />
  );
}
