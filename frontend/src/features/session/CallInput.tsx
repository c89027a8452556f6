import { useMemo } from "react";
import type { Call } from "@/api";
import { Diff } from "@/ui/diff/Diff";
import { editLines } from "@/ui/diff/lines";
import { LongText } from "@/ui/text/LongText";

/** Everything that a call does: its command, path or address, its edits and the rest of its input. */
export function CallInput({ call, withTarget }: { call: Call; withTarget: boolean }) {
  const lines = useMemo(() => editLines(call.edits ?? []), [call.edits]);
  return (
    <>
      {withTarget && call.target && (
        <LongText exact label={call.kind === "run" ? "Command" : "Target"} text={call.target} />
      )}
      {lines.length > 0 && (
        <Diff label="Edit" lines={lines} className="max-h-80 rounded-control border bg-canvas py-1" />
      )}
      {call.input && <LongText exact label="Input" text={call.input} />}
    </>
  );
}
