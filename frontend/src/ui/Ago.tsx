import { useSyncExternalStore } from "react";
import { age } from "./format";

const listeners = new Set<() => void>();

setInterval(() => {
  if (!document.hidden) for (const listener of listeners) listener();
}, 1000);

/** Subscribes to the one timer that keeps times current. */
export function onTick(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** An age that keeps itself current: "2m", or "2m ago" with `suffix`. It renders only when its text changes. */
export function Ago({ at, suffix, className }: { at: string; suffix?: boolean; className?: string }) {
  const text = useSyncExternalStore(onTick, () => {
    const since = age(at, Date.now());
    if (suffix) return since === "0s" ? "just now" : `${since} ago`;
    return since.endsWith("s") ? "now" : since;
  });
  return (
    <time dateTime={at} className={className}>
      {text}
    </time>
  );
}
