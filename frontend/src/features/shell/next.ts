import type { Session } from "@/api/ops.gen";

/** The first session after the open one, in the sidebar's order, that needs the user. It wraps around. */
export function nextNeedingYou<S extends Pick<Session, "id" | "state">>(
  projects: { sessions: S[] }[],
  openId?: string,
) {
  const sessions = projects.flatMap((project) => project.sessions);
  const after = sessions.findIndex(({ id }) => id === openId) + 1;
  return [...sessions.slice(after), ...sessions.slice(0, after)].find(({ state }) => state === "needs-you");
}
