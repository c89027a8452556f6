export const projectTabs = ["sessions", "triggers", "worktrees", "settings"] as const;
export type ProjectTab = (typeof projectTabs)[number];

const plainPages = ["needs-you", "upcoming", "pipelines", "away"] as const;

/** Every place in the app. */
export type Route =
  | { page: "home" | (typeof plainPages)[number] }
  | { page: "macros" | "repositories"; id?: string }
  | { page: "settings"; section?: string }
  | { page: "new"; projectId?: string }
  | { page: "session"; id: string; seq?: number }
  | { page: "project"; id: string; tab: ProjectTab };

/** The address of a route, for a link. */
export function href(route: Route): string {
  const path = (...parts: (string | number | undefined)[]) =>
    `#/${parts.filter((part) => part !== undefined).join("/")}`;
  switch (route.page) {
    case "new":
      return path("new", route.projectId);
    case "session":
      return path("session", route.id, route.seq);
    case "project":
      return path("project", route.id, route.tab);
    case "macros":
    case "repositories":
      return path(route.page, route.id);
    case "settings":
      return path("settings", route.section);
    default:
      return path(route.page);
  }
}

/** The route of an address. One that names no place leads home. */
export function parseRoute(hash: string): Route {
  const [, page, id, rest] = hash.split("/");
  const plain = plainPages.find((name) => name === page);
  if (plain) return { page: plain };
  if (page === "macros" || page === "repositories") return { page, id: id || undefined };
  if (page === "settings") return { page, section: id || undefined };
  if (page === "new") return { page, projectId: id || undefined };
  if (page === "session" && id) return { page, id, seq: Number(rest) || undefined };
  if (page === "project" && id) return { page, id, tab: projectTabs.find((tab) => tab === rest) ?? "sessions" };
  return { page: "home" };
}
