import type { SourceKind } from "@/api";
import { ci } from "./ci";
import { issues } from "./issues";
import type { Source } from "./source";

export const sources: Record<SourceKind, Source> = { ci, issues };

export const sourceKinds = Object.keys(sources) as SourceKind[];
