import { Brain, CircleCheck, CircleX, Info, ListChecks } from "lucide-react";
import { memo, use } from "react";
import type { Message } from "@/api";
import { RunContext } from "@/features/run/context";
import { passAt } from "@/features/run/passes";
import { ReceiptView } from "@/features/run/ReceiptView";
import { StepHeading, StepPrompt } from "@/features/run/rows";
import { cx } from "@/ui/cx";
import { Markdown } from "@/ui/markdown/Markdown";
import { Sentence } from "@/ui/Sentence";
import { Notice } from "@/ui/States";
import { CallRow } from "./CallRow";
import { FoldLine } from "./FoldLine";
import { useFold } from "./folds";
import { Output } from "./Output";
import { holds, type Row } from "./rows";
import { UserRow } from "./UserRow";
import { useShowAll } from "./whole";

interface MessageRowProps extends Row {
  working: boolean;
  /** The message that a search led to, if it is this one or among its steps. */
  hit?: number;
}

/** One row of a conversation. It renders again only when its own message changes. */
export const MessageRow = memo(function MessageRow(props: MessageRowProps) {
  const { message, prompt, hit } = props;
  const marked = hit === message.seq && message.kind !== "step";
  const oneLine = prompt || message.kind === "call" || message.kind === "thinking" || message.kind === "notice";
  return (
    <div
      data-kind={message.kind}
      aria-current={hit === message.seq || undefined}
      className={cx(!oneLine && "py-2", marked && "-mx-2 rounded-lg bg-selected/60 px-2")}
    >
      <Body {...props} />
    </div>
  );
});

function Body({ message, steps = [], prompt, working, hit }: MessageRowProps) {
  const { call, result, receipt } = message.extra;
  const found = hit !== undefined;
  switch (message.kind) {
    case "user":
    case "answer":
      return prompt ? <StepPrompt message={message} found={found} /> : <UserRow message={message} />;
    case "step":
      return <StepHeading message={message} />;
    case "receipt":
      return receipt && <ReceiptView receipt={receipt} seq={message.seq} />;
    case "text":
      return message.clipped ? <WholeText message={message} /> : <Markdown text={message.text} />;
    case "thinking":
    case "plan":
      return <FoldedText message={message} openAtFirst={found || message.kind === "plan"} />;
    case "call": {
      const rows = steps.map((step) => (
        <MessageRow
          key={step.message.seq}
          {...step}
          working={working}
          hit={hit && holds(step, hit) ? hit : undefined}
        />
      ));
      return call && <CallRow message={message} call={call} working={working} openAtFirst={found} steps={rows} />;
    }
    case "notice":
      if (result) return <Report message={message} failed={result.failed} />;
      return (
        <p className="flex gap-2 py-0.5 text-muted">
          <Info size={14} className="mt-0.75 shrink-0" />
          <span className="wrap-anywhere whitespace-pre-wrap">
            <Sentence text={message.text} />
          </span>
        </p>
      );
    case "error":
      return (
        <Notice tone="red" className="whitespace-pre-wrap">
          <Sentence text={message.text} />
        </Notice>
      );
  }
}

function WholeText({ message }: { message: Message }) {
  const { whole, showAll } = useShowAll(message);
  return (
    <div className="flex flex-col gap-2">
      <Markdown text={whole.text} />
      {showAll}
    </div>
  );
}

function FoldedText({ message, openAtFirst }: { message: Message; openAtFirst: boolean }) {
  const [open, toggle] = useFold(message.seq, "text", openAtFirst);
  const plan = message.kind === "plan";
  const line = plan ? "Plan" : message.streaming ? "Thinking…" : "Thought";
  return (
    <FoldLine icon={plan ? ListChecks : Brain} open={open} onToggle={toggle} line={line}>
      <div className={plan ? "card px-3.5 py-2.5" : "text-muted"}>
        <WholeText message={message} />
      </div>
    </FoldLine>
  );
}

function Report({ message, failed }: { message: Message; failed: boolean }) {
  const [open, toggle] = useFold(message.seq, "result", failed);
  const { whole, showAll } = useShowAll(message);
  const { result } = whole.extra;
  const run = use(RunContext);
  const pass = run && passAt(run, message.seq);
  // A review's findings are prose, where a command's output is not.
  const findings =
    result?.output && pass?.result?.startsWith(result.output) && run?.pipeline.steps[pass.step]?.kind === "agent";
  const line = (
    <span className={cx("wrap-anywhere whitespace-normal text-left", failed && "text-red")}>
      <Sentence text={message.text} />
    </span>
  );
  return (
    <FoldLine icon={failed ? CircleX : CircleCheck} open={open} onToggle={toggle} line={line}>
      {findings ? <Markdown text={result.output} /> : result && <Output result={result} />}
      {showAll}
    </FoldLine>
  );
}
