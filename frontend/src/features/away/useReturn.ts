import { useEffect, useState } from "react";
import { call, useConnection } from "@/api";

const everyMs = 60_000;

/** Tells the engine, once a minute at most, that the user is here. `news` turns true when they come back to some. */
export function useReturn() {
  const live = useConnection() === "live";
  const [news, setNews] = useState(false);
  useEffect(() => {
    if (!live) return;
    let told = 0;
    function tell() {
      if (Date.now() - told < everyMs || !document.hasFocus()) return;
      told = Date.now();
      // The next one mends a report that is lost.
      call("app.present", {}).then(
        (answer) => answer.news && setNews(true),
        () => {},
      );
    }
    const listening = new AbortController();
    for (const type of ["focus", "pointerdown", "keydown", "wheel"]) {
      addEventListener(type, tell, { signal: listening.signal, passive: true });
    }
    tell();
    return () => listening.abort();
  }, [live]);
  return { news, dismiss: () => setNews(false) };
}
