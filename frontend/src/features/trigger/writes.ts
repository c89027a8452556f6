import type { Writes } from "@/api";

/** What a trigger changes on GitHub, as pills for its card. */
export function writeTags(writes?: Writes): string[] {
  return [...(writes?.stateLabels ? ["state labels"] : []), ...(writes?.assign ? ["assigns me"] : [])];
}

/** The same in one line, for the folded section. */
export function describeWrites(writes?: Writes): string {
  if (writes?.stateLabels) return writes.assign ? "State labels, assigned to you" : "State labels, no assignee";
  return writes?.assign ? "No labels, assigned to you" : "Nothing: no labels, no assignee";
}
