import { type ReactElement, useRef } from "react";
import { Virtualizer } from "virtua";
import { cx } from "./cx";

interface ScrollBoxProps<T> {
  label: string;
  items: T[];
  /** Up to this many items are all drawn. Of more, only those in view are. */
  few: number;
  className?: string;
  children: (item: T, index: number) => ReactElement;
}

/** A box of bounded height that scrolls by keyboard too, and is as quick with a million items as with ten. */
export function ScrollBox<T>({ label, items, few, className, children }: ScrollBoxProps<T>) {
  const box = useRef<HTMLDivElement>(null);
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for form controls
    <div
      ref={box}
      role="group"
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit gives the focus to no scrolling box by itself
      tabIndex={0}
      className={cx("-outline-offset-2 overflow-y-auto [overflow-anchor:none]", className)}
    >
      {items.length <= few ? (
        items.map(children)
      ) : (
        <div className="min-h-screen">
          <Virtualizer data={items} scrollRef={box}>
            {children}
          </Virtualizer>
        </div>
      )}
    </div>
  );
}
