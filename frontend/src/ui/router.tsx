import { type ComponentProps, useMemo, useSyncExternalStore } from "react";
import { href, parseRoute, type Route } from "./route";

export { href, type Route };

export function navigate(route: Route, { replace = false } = {}) {
  if (replace) location.replace(href(route));
  else location.hash = href(route);
}

function onHashChange(listener: () => void) {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

export function useRoute(): Route {
  const hash = useSyncExternalStore(onHashChange, () => location.hash);
  return useMemo(() => parseRoute(hash), [hash]);
}

export function Link({ to, ...rest }: ComponentProps<"a"> & { to: Route }) {
  // WebKit on macOS tabs to a link only if it has a tabindex.
  return <a href={href(to)} tabIndex={0} draggable={false} {...rest} />;
}
