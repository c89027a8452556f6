import type { SourceKind } from "@/api";
import { card } from "./card";
import { ci } from "./ci";
import { comment } from "./comment";
import { hand } from "./hand";
import { issues } from "./issues";
import { mcp } from "./mcp";
import { schedule } from "./schedule";
import type { Source } from "./source";

export const sources: Record<SourceKind, Source> = { ci, issues, card, comment, mcp, schedule, hand };

export const sourceKinds = Object.keys(sources) as SourceKind[];
