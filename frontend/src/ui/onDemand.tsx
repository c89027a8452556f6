import { type ComponentType, useEffect, useState } from "react";

/**
 * Returns a component that fetches its code when it is first shown, and is empty until then. React's own
 * lazy() would do, but it holds back whatever follows a fallback for 300 ms.
 */
export function onDemand<P extends object>(load: () => Promise<ComponentType<P>>): ComponentType<P> {
  let loaded: { View?: ComponentType<P>; error?: unknown } = {};
  return function OnDemand(props: P) {
    const [{ View, error }, setState] = useState(loaded);
    useEffect(() => {
      if (View) return;
      load().then(
        (View) => {
          loaded = { View };
          setState(loaded);
        },
        (error) => setState({ error }),
      );
    }, [View]);
    if (error) throw error;
    return View ? <View {...props} /> : null;
  };
}
