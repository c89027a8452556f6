import { useLayoutEffect, useRef, useState } from "react";

const atBottom = 4;
const farFromBottom = 120;

/** Keeps a scrolling box at its bottom until the user scrolls up, and again once they are back. */
export function useFollow(atFirst: boolean, ends: boolean) {
  const box = useRef<HTMLElement>(null);
  const following = useRef(atFirst);
  const last = useRef({ top: 0, height: 0 });
  const [away, setAway] = useState(false);

  /** Call it whenever the box has scrolled or its content has changed size. */
  function settle() {
    const element = box.current;
    if (!element) return;
    const { scrollTop: top, scrollHeight: height, clientHeight } = element;
    const below = height - top - clientHeight;
    // The list moves the position too, but only together with a change of height.
    const movedUp = top < last.current.top && height === last.current.height;
    if (!ends || (movedUp && below > atBottom)) following.current = false;
    else if (below <= atBottom && (top > last.current.top || height < last.current.height)) following.current = true;
    else if (height <= clientHeight && last.current.height > 0) following.current = true;
    if (following.current) element.scrollTop = height;
    last.current = { top: element.scrollTop, height };
    setAway(!following.current && below > farFromBottom);
  }
  useLayoutEffect(settle);

  return { box, following, away, settle };
}
