import { type ReactNode, useDeferredValue } from "react";

/** More rows than a tall window has room for. */
const screenful = 20;

/** Paints the first rows of a long list at once, and renders the others without blocking the page. */
export function Gradually({ children: rows }: { children: ReactNode[] }) {
  const all = useDeferredValue(true, false);
  return all ? rows : rows.slice(0, screenful);
}
