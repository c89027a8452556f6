import { FileText, MessageSquareText } from "lucide-react";
import { use } from "react";
import type { Message } from "@/api";
import { FoldLine } from "@/features/session/conversation/FoldLine";
import { useFold } from "@/features/session/conversation/folds";
import { useWhole } from "@/features/session/conversation/whole";
import { FieldError } from "@/ui/Field";
import { clock } from "@/ui/format";
import { LongText } from "@/ui/text/LongText";
import { RunContext } from "./context";
import { promptParts, roundsOf } from "./passes";

/** Begins a step's part of the conversation. */
export function StepHeading({ message: { seq, text, at } }: { message: Message }) {
  const run = use(RunContext);
  const pass = run?.passes.find((pass) => pass.seq === seq);
  const round = run && pass ? roundsOf(run, pass.step).indexOf(pass) + 1 : 1;
  return (
    <div className="flex items-center gap-2 pt-2 text-muted text-sm">
      <h2 className="truncate font-semibold text-base text-text">
        {text}
        {round > 1 && <span className="font-normal text-muted"> · round {round}</span>}
      </h2>
      <span className="min-w-4 flex-1 border-t" />
      <time dateTime={at} className="shrink-0">
        {clock(at)}
      </time>
    </div>
  );
}

/** What a step's agent was sent, as one line. */
export function StepPrompt({ message, found }: { message: Message; found: boolean }) {
  const { seq } = message;
  const [open, toggle] = useFold(seq, "prompt", found);
  const { whole, error } = useWhole(message, open);
  const { context } = whole.extra;
  const parts = promptParts(whole.text);
  const line = (
    <>
      <span>Prompt</span>
      <span className="truncate">{parts[0]?.text.slice(0, 200)}</span>
    </>
  );
  return (
    <FoldLine icon={MessageSquareText} open={open} onToggle={toggle} line={line}>
      {parts.map(({ text, result }, index) =>
        result ? (
          <Quoted key={index} seq={seq} part={`result ${index}`} name="An earlier step’s result" text={text} />
        ) : (
          <p key={index} className="wrap-anywhere whitespace-pre-wrap">
            {text}
          </p>
        ),
      )}
      {context && <Quoted seq={seq} part="context" name={`Context: ${context.summary}`} text={context.text} />}
      <FieldError error={error?.message} />
    </FoldLine>
  );
}

function Quoted({ seq, part, name, text }: { seq: number; part: string; name: string; text: string }) {
  const [open, toggle] = useFold(seq, part);
  return (
    <div>
      <FoldLine icon={FileText} open={open} onToggle={toggle} line={<span className="truncate">{name}</span>}>
        <LongText label={name} text={text} />
      </FoldLine>
    </div>
  );
}
