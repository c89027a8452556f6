import { Bot, FileText, Globe, LoaderCircle, type LucideIcon, Pencil, Search, Terminal, Wrench } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import type { Call, CallKind, Message } from "@/api";
import { Tally } from "@/ui/diff/Diff";
import { editLines, tally } from "@/ui/diff/lines";
import { count } from "@/ui/format";
import { Revealed } from "@/ui/text/Revealed";
import { CallInput } from "../CallInput";
import { FoldLine } from "./FoldLine";
import { useFold } from "./folds";
import { Output } from "./Output";
import { useShowAll } from "./whole";

const kinds: Record<CallKind, { icon: LucideIcon; verb?: string; past?: string }> = {
  run: { icon: Terminal, verb: "Run", past: "Ran" },
  read: { icon: FileText, verb: "Read" },
  search: { icon: Search, verb: "Search", past: "Searched" },
  edit: { icon: Pencil, verb: "Edit", past: "Edited" },
  fetch: { icon: Globe, verb: "Fetch", past: "Fetched" },
  subagent: { icon: Bot, verb: "Subagent" },
  other: { icon: Wrench },
};

interface CallRowProps {
  message: Message;
  call: Call;
  /** Whether the agent is at work, so that a call without a result may still get one. */
  working: boolean;
  openAtFirst: boolean;
  steps: ReactNode[];
}

/** A tool's use as one line, which opens to its input and its result. */
export function CallRow({ message, call, working, openAtFirst, steps }: CallRowProps) {
  const [open, toggle] = useFold(message.seq, "call", openAtFirst);
  const { result } = message.extra;
  const { icon, verb = call.tool, past = verb } = kinds[call.kind];
  const counts = useMemo(() => call.edits && tally(editLines(call.edits)), [call.edits]);
  const line = (
    <>
      <span className="max-w-56 shrink-0 truncate">{result && !result.failed ? past : verb}</span>
      <span className={call.kind === "subagent" ? "truncate text-text" : "mono truncate text-text"}>
        <Revealed text={call.target.slice(0, 200)} />
      </span>
      {counts && !message.clipped && !result?.failed && <Tally {...counts} />}
      {steps.length > 0 && <span className="text-sm">{count(steps.length, "step")}</span>}
      {result?.cut && <span className="text-sm">{result.cut}</span>}
      {result?.failed && !result.cut && <span className="text-red text-sm">failed</span>}
      {!result && working && (
        <LoaderCircle size={12} role="img" aria-label="Running" className="shrink-0 motion-safe:animate-spin" />
      )}
    </>
  );
  return (
    <FoldLine icon={icon} open={open} onToggle={toggle} line={line}>
      <Details message={message} steps={steps} />
    </FoldLine>
  );
}

function Details({ message, steps }: { message: Message; steps: ReactNode[] }) {
  const { whole, showAll } = useShowAll(message);
  const { call, result } = whole.extra;
  if (!call) return null;
  // The result of an edit or a subagent says, in words meant for the model, what the diff or the steps show.
  const repeats = call.kind === "edit" || steps.length > 0;
  return (
    <>
      {call.description && <p className="wrap-anywhere line-clamp-3 text-muted text-sm">{call.description}</p>}
      <CallInput call={call} withTarget={call.kind === "run" || call.target.length > 50} />
      {steps.length > 0 && <div className="border-l pl-3">{steps}</div>}
      {result && (result.failed || !repeats) && <Output result={result} />}
      {showAll}
    </>
  );
}
