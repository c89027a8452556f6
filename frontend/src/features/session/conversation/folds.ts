import { createContext, use, useState } from "react";

/** What rows share. Folds are kept here because a row is unmounted when it scrolls out of view. */
export interface Shared {
  sessionId: string;
  flipped: Set<string>;
  /** Called before a row changes its size at the user's wish. */
  onFold: () => void;
}

export const SharedContext = createContext<Shared>({ sessionId: "", flipped: new Set(), onFold: () => {} });

/** Whether one part of a message is open, and the way to toggle it. */
export function useFold(seq: number, part: string, openAtFirst = false): [boolean, () => void] {
  const { flipped, onFold } = use(SharedContext);
  const key = `${seq} ${part}`;
  const [toggled, setToggled] = useState(flipped.has(key));
  function toggle() {
    onFold();
    if (!flipped.delete(key)) flipped.add(key);
    setToggled(!toggled);
  }
  return [toggled !== openAtFirst, toggle];
}
