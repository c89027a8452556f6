import { CircleCheck, CircleHelp, CircleX, FlaskConical } from "lucide-react";
import type { Proof, Receipt, Trial } from "@/api";
import { FoldLine } from "@/features/session/conversation/FoldLine";
import { useFold } from "@/features/session/conversation/folds";
import { Output } from "@/features/session/conversation/Output";
import { cx } from "@/ui/cx";
import { count } from "@/ui/format";
import { Sentence } from "@/ui/Sentence";
import { Notice } from "@/ui/States";
import { LongText } from "@/ui/text/LongText";

const colours: Record<Proof, string> = {
  "failed before, passes now": "text-green",
  "passed before too: not reproduced": "text-amber",
  "still fails": "text-red",
  "could not be checked": "text-amber",
};

/** What Switchboard's own runs of the tests showed. `seq` keeps its folds apart from another receipt's. */
export function ReceiptView({ receipt, seq }: { receipt: Receipt; seq: number }) {
  const { verdict, command, before, after, tests, deletedTests } = receipt;
  const laidOver = tests.length > 0 ? `, with ${count(tests.length, "test file")} from the change` : "";
  return (
    <section aria-label="Receipt" className="flex flex-col rounded-card border px-3 py-2">
      <p className="flex min-h-6 items-center gap-2">
        <FlaskConical size={14} className={cx("shrink-0", colours[verdict])} />
        <span className="shrink-0 font-semibold">
          Tests: <span className={colours[verdict]}>{verdict}</span>
        </span>
        <code title={`Run by Switchboard: ${command}`} className="mono ml-auto truncate text-muted">
          {command}
        </code>
      </p>
      <TrialLine seq={seq} name="Before" where={`on the base${laidOver}`} trial={before} />
      <TrialLine seq={seq} name="After" where="on the result" trial={after} openAtFirst={!after.passed} />
      {deletedTests.length > 0 && (
        <div className="my-1 flex flex-col gap-1.5">
          <Notice>The change deletes {count(deletedTests.length, "test file")}.</Notice>
          <LongText label="Deleted test files" text={deletedTests.join("\n")} className="max-h-28!" />
        </div>
      )}
    </section>
  );
}

interface TrialLineProps {
  seq: number;
  name: string;
  where: string;
  trial: Trial;
  openAtFirst?: boolean;
}

function TrialLine({ seq, name, where, trial: { passed, output, trouble }, openAtFirst }: TrialLineProps) {
  const [open, toggle] = useFold(seq, name, openAtFirst || Boolean(trouble));
  const [icon, word] = trouble
    ? [CircleHelp, "gave no answer"]
    : passed
      ? [CircleCheck, "passed"]
      : [CircleX, "failed"];
  const line = (
    <span className="truncate">
      <span className="text-text">
        {name}: {word}
      </span>{" "}
      {where}
    </span>
  );
  return (
    <div>
      <FoldLine icon={icon} open={open} onToggle={toggle} line={line}>
        {trouble && (
          <p className="wrap-anywhere">
            <Sentence text={trouble} />
          </p>
        )}
        <Output result={{ output, failed: !passed }} />
      </FoldLine>
    </div>
  );
}
