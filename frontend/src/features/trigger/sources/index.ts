import type { SourceKind } from "@/api";
import { ci } from "./ci";
import { issues } from "./issues";
import { schedule } from "./schedule";
import type { Source } from "./source";

export const sources: Record<SourceKind, Source> = { ci, issues, schedule };

export const sourceKinds = Object.keys(sources) as SourceKind[];
