import { schedule } from "../schedule";
import type { Source } from "../source";

/** UNBUILT */
export const card: Source = { ...schedule, label: "card", filter: { kind: "card" } };
