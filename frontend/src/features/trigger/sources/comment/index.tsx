import { schedule } from "../schedule";
import type { Source } from "../source";

/** UNBUILT */
export const comment: Source = { ...schedule, label: "comment", filter: { kind: "comment" } };
