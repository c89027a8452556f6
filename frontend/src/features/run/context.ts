import { createContext } from "react";
import type { RunDetail } from "@/api";

/** The run on show, once it has loaded. A plain session has none. */
export const RunContext = createContext<RunDetail | undefined>(undefined);
