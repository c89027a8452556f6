import { useState, useSyncExternalStore } from "react";

const roomy = matchMedia("(min-width: 1140px)");
const foldedKey = "changes-folded";

function onRoomChange(listener: () => void) {
  roomy.addEventListener("change", listener);
  return () => roomy.removeEventListener("change", listener);
}

/**
 * Whether the Changes panel shows. Beside the conversation it stays as it was left. In a narrow window it
 * covers the conversation, so there it opens only when asked. A request that is about the diff, named by
 * `wantedBy`, unfolds it for this visit.
 */
export function usePanel(wantedBy?: string) {
  const beside = useSyncExternalStore(onRoomChange, () => roomy.matches);
  const [folded, setFolded] = useState(() => localStorage.getItem(foldedKey) === "true");
  const [asked, setAsked] = useState(false);
  const [served, setServed] = useState<string>();
  if (wantedBy && wantedBy !== served) {
    setServed(wantedBy);
    setFolded(false);
  }
  function toggle() {
    if (!beside) return setAsked(!asked);
    setFolded(!folded);
    localStorage.setItem(foldedKey, String(!folded));
  }
  return { open: beside ? !folded : asked, covers: !beside && asked, toggle };
}
