import { expect, test } from "vitest";
import { href, parseRoute, type Route } from "./route";

test.each<Route>([
  { page: "home" },
  { page: "upcoming" },
  { page: "pipelines" },
  { page: "settings", section: "Notifications" },
  { page: "new" },
  { page: "new", projectId: "p" },
  { page: "session", id: "s" },
  { page: "session", id: "s", seq: 12 },
  { page: "project", id: "p", tab: "worktrees" },
])("%j comes back from its address", (route) => {
  expect(parseRoute(href(route))).toEqual(route);
});

test.each(["", "#", "#/session", "#/nowhere/1", "#token=abc"])("%j leads home", (hash) => {
  expect(parseRoute(hash)).toEqual({ page: "home" });
});
