import { schedule } from "../schedule";
import type { Source } from "../source";

/** UNBUILT */
export const hand: Source = { ...schedule, label: "hand", filter: { kind: "hand" } };
