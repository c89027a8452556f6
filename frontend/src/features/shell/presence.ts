import { useEffect } from "react";
import { call, desktop, useConnection } from "@/api";

/** Well within the half hour after which the engine stops believing a window. */
const renewMs = 10 * 60_000;

let reported = "";
let last: Promise<unknown> = Promise.resolve();

/** Reports go one after another, so that the newest is the one that stays. */
function report(session: string) {
  if (!session && !reported) return;
  reported = session;
  // A report that is lost costs one notification at most, and the next one mends it.
  last = last.then(() => call("app.viewing", { session })).catch(() => {});
}

/** Tells the engine which session the user is looking at, so that it makes no notification. */
export function useViewing(session = "") {
  const live = useConnection() === "live";
  useEffect(() => {
    if (!live) return;
    const look = () => report(document.hasFocus() && !document.hidden ? session : "");
    const away = () => report("");
    const listening = new AbortController();
    const { signal } = listening;
    for (const type of ["focus", "pageshow", "visibilitychange"]) addEventListener(type, look, { signal });
    for (const type of ["blur", "pagehide"]) addEventListener(type, away, { signal });
    const timer = setInterval(look, renewMs);
    look();
    return () => {
      listening.abort();
      clearInterval(timer);
    };
  }, [session, live]);
}

/** Puts the count of what needs the user in the title of the tab or the window. */
export function useTitle(needsYou = 0) {
  useEffect(() => {
    document.title = needsYou ? `(${needsYou}) Switchboard` : "Switchboard";
    void desktop?.SetTitle(document.title);
  }, [needsYou]);
}
