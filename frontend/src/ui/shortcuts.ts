import { useEffect, useEffectEvent } from "react";

export const isMac = /Mac|iPhone|iPad/.test(globalThis.navigator?.userAgent ?? "");

type Press = Pick<KeyboardEvent, "key" | "metaKey" | "ctrlKey" | "shiftKey" | "altKey">;

/** Reports whether a key press is exactly `keys`, such as "mod+enter". Mod is Command on macOS, else Ctrl. */
export function pressed(event: Press, keys: string): boolean {
  const parts = keys.split("+");
  const mod = parts.includes("mod");
  // Whether a sign such as / or ? takes Shift depends on the keyboard's layout.
  const sign = /\W$/.test(keys);
  return (
    // A browser's autofill sends key events without a key.
    event.key?.toLowerCase() === parts.at(-1) &&
    event.metaKey === (mod && isMac) &&
    event.ctrlKey === (mod && !isMac) &&
    (sign || event.shiftKey === parts.includes("shift")) &&
    event.altKey === parts.includes("alt")
  );
}

const names: Record<string, string> = isMac
  ? { mod: "⌘", shift: "⇧", alt: "⌥", enter: "↩", escape: "Esc" }
  : { mod: "Ctrl", shift: "Shift", alt: "Alt", enter: "↩", escape: "Esc" };

/** Spells keys the way this platform does: "⌘K" or "Ctrl+K". */
export function keyLabel(keys: string): string {
  return keys
    .split("+")
    .map((part) => names[part] ?? part.toUpperCase())
    .join(isMac ? "" : "+");
}

/** Reports whether a dialog or a menu covers the page. */
export function covered(): boolean {
  return document.querySelector(":is([role=dialog], [role=alertdialog], [role=menu]):not([data-closed])") !== null;
}

/**
 * Binds keys for the whole page. It stays silent for a held key, for a press that a control has already
 * handled, and while a dialog or a menu covers the page.
 */
export function useShortcut(keys: string, run: (event: KeyboardEvent) => void, enabled = true) {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.defaultPrevented || event.repeat || event.isComposing || !pressed(event, keys)) return;
    if (covered()) return;
    if (event.target instanceof Element && event.target.closest("[role=dialog], [role=alertdialog], [role=menu]"))
      return;
    event.preventDefault();
    run(event);
  });
  useEffect(() => {
    if (!enabled) return;
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, [enabled]);
}
