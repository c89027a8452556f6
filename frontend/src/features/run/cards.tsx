import { FileDiff, FlaskConical, GitPullRequest, Play } from "lucide-react";
import { use, useState } from "react";
import type { Proposal, RunDetail } from "@/api";
import { Card, type RequestProps } from "@/features/session/requests/Card";
import { Button } from "@/ui/Button";
import { Field, Input, Textarea } from "@/ui/Field";
import { Sentence } from "@/ui/Sentence";
import { Notice } from "@/ui/States";
import { LongText } from "@/ui/text/LongText";
import { RunContext } from "./context";
import { SkipButton } from "./controls";
import { currentStep, workStep } from "./passes";
import { ReceiptView } from "./ReceiptView";

const allow = { allow: true };

/** Saying no with a message sends a run back, if it has a step to go back to. Without one, it stops the run. */
function refusal(run?: RunDetail) {
  const work = run && workStep(run);
  return work
    ? { label: "Send back", question: `What should ${work.name} change?`, required: true }
    : { label: "Stop" };
}

/** Asks whether a step that waits may start, showing what it will do. */
export function StepCard(props: RequestProps) {
  const run = use(RunContext);
  const { target, input } = props.request.ask.call;
  const command = run && currentStep(run)?.kind === "command";
  return (
    <Card
      {...props}
      icon={Play}
      title={`${target} is ready to start`}
      accept={{ label: "Continue", decision: allow }}
      refuse={refusal(run)}
      actions={() => <SkipButton id={props.session.id} />}
    >
      {props.request.ask.reason && <Notice>{props.request.ask.reason}</Notice>}
      {input ? (
        <>
          <p className="text-muted">{command ? "It runs this command in the worktree." : "Claude gets this prompt."}</p>
          <LongText exact label={command ? "Command" : "Prompt"} text={input} />
        </>
      ) : (
        <p className="text-muted">It gets the changes ready for a pull request.</p>
      )}
    </Card>
  );
}

/** Asks whether Switchboard may run the tests for a receipt. */
export function TestsCard(props: RequestProps) {
  const { call, reason, rules } = props.request.ask;
  const { triggerId } = props.session;
  return (
    <Card
      {...props}
      icon={FlaskConical}
      title="Run the tests before and after?"
      accept={{ label: "Run once", decision: allow }}
      refuse={{ label: "Go on without" }}
      actions={(answer) =>
        rules.length > 0 && (
          <Button aria-describedby={props.request.id} onClick={() => answer(allow, triggerId ? "trigger" : "session")}>
            Always for this {triggerId ? "trigger" : "run"}
          </Button>
        )
      }
      footnote={
        rules.length > 0 && (
          <p id={props.request.id} className="-mt-1 text-muted text-sm">
            “Always” lets Claude run this command too.
          </p>
        )
      }
    >
      <LongText exact label="Command" text={call.target} />
      <p className="text-muted">{reason}</p>
    </Card>
  );
}

// An edit lasts as long as the suggestion that it replaced: through reading an earlier step, which unmounts
// the card, and through being asked again. A description with another verdict in it starts afresh.
const edits = new Map<string, string>();

/** Enough rows to read what would be published without scrolling, up to `most`. */
function rowsFor(text: string, most: number): number {
  const perRow = 75;
  return Math.min(
    most,
    text.split("\n").reduce((rows, line) => rows + 1 + Math.floor(line.length / perRow), 0),
  );
}

/** Shows the evidence and the words to publish. Nothing leaves the computer until it is confirmed. */
export function PushCard(props: RequestProps) {
  const { session, request, onShowChanges } = props;
  const { reason, proposal = { message: "", title: "", body: "" }, call } = request.ask;
  const run = use(RunContext);
  const pass = run?.passes.at(-1);
  const key = (field: keyof Proposal) => `${session.id} ${field} ${proposal[field]}`;
  const kept = (field: keyof Proposal) => edits.get(key(field)) ?? proposal[field];
  const [words, setWords] = useState({ message: kept("message"), title: kept("title"), body: kept("body") });
  const bind = (field: keyof Proposal) => ({
    value: words[field],
    onChange: ({ target }: { target: { value: string } }) => {
      edits.set(key(field), target.value);
      setWords({ ...words, [field]: target.value });
    },
  });
  // It may have ended on GitHub since anyone looked, so the words for a new one are always shown.
  const pull = !session.pullState && session.pullNumber;
  const refuse = refusal(run);
  return (
    <Card
      {...props}
      icon={GitPullRequest}
      title={pull ? "Push this work?" : "Open the pull request?"}
      accept={{
        label: pull ? "Push" : "Open pull request",
        decision: words.title.trim() ? { allow: true, proposal: words } : undefined,
      }}
      refuse={refuse}
      actions={(answer) => (
        <>
          {onShowChanges && (
            <Button icon={FileDiff} onClick={onShowChanges}>
              Show the diff
            </Button>
          )}
          {refuse.question && (
            <Button variant="ghost" onClick={() => answer({ allow: false })}>
              Stop
            </Button>
          )}
        </>
      )}
      footnote={
        <p className="wrap-anywhere -mt-1 text-muted text-sm">Commits every change and pushes {call.target}.</p>
      }
    >
      {pass?.receipt && <ReceiptView receipt={pass.receipt} seq={pass.seq ?? 0} />}
      <Field label="Commit message">
        <Textarea rows={rowsFor(words.message, 5)} {...bind("message")} />
      </Field>
      <div data-unanswered>
        <Field label="Title" error={words.title.trim() ? undefined : "A pull request needs a title."}>
          <Input {...bind("title")} />
        </Field>
      </div>
      <Field
        label="Description"
        hint={pull && `While pull request #${pull} is open, it keeps its own title and description.`}
      >
        <Textarea rows={rowsFor(`${words.body}\n`, 12)} {...bind("body")} />
      </Field>
      {/* By the buttons, because a small window shows only the end of the card. */}
      {reason && (
        <Notice>
          Check before you push. <Sentence text={reason} />
        </Notice>
      )}
    </Card>
  );
}
