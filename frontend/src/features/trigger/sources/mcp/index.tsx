import { schedule } from "../schedule";
import type { Source } from "../source";

/** UNBUILT */
export const mcp: Source = { ...schedule, label: "mcp", filter: { kind: "mcp" } };
