import { useMemo } from "react";
import type { SessionResult } from "@/api";
import { LongText } from "@/ui/text/LongText";

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes start with one
const terminalCodes = /\u001b\[[0-9;?]*[A-Za-z]/g;

/** What a tool or a command gave back. */
export function Output({ result: { output, failed } }: { result: SessionResult }) {
  const text = useMemo(() => output.replace(terminalCodes, ""), [output]);
  if (!text) return <p className="text-muted text-sm">No output</p>;
  return <LongText label="Output" text={text} className={failed ? "text-red" : "text-muted"} />;
}
