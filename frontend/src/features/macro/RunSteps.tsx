import type { MacroRun, StepRecord } from "@/api";
import { buttonClass } from "@/ui/Button";
import { Pill } from "@/ui/Pill";
import { Link } from "@/ui/router";
import { Sentence } from "@/ui/Sentence";
import { Notice } from "@/ui/States";
import { LongText } from "@/ui/text/LongText";
import { isLive, outcomes, stepKinds } from "./kinds";

/** What each step of a run did, or in a test run would do. */
export function RunSteps({ run }: { run: MacroRun }) {
  const steps = run.steps ?? [];
  return (
    <div className="flex flex-col gap-2.5">
      {run.detail && !steps.some(({ error }) => error) && (
        <Notice tone={run.state === "failed" ? "red" : "amber"} className="text-sm">
          <Sentence text={run.detail} />
        </Notice>
      )}
      <ol aria-label="Steps" className="divide-y rounded-lg border">
        {steps.map((step, i) => (
          <StepRow key={i} step={step} number={i + 1} over={!isLive(run.state)} />
        ))}
      </ol>
    </div>
  );
}

function StepRow({ step, number, over }: { step: StepRecord; number: number; over: boolean }) {
  const { icon: Icon } = stepKinds[step.kind];
  const { label, tone } = outcomes[step.state];
  const [line, ...details] = step.did.split("\n");
  const ms = step.startedAt && step.endedAt ? Date.parse(step.endedAt) - Date.parse(step.startedAt) : undefined;
  return (
    <li className="flex gap-2.5 px-3 py-2.5">
      <Icon size={15} className="mt-0.5 shrink-0 text-muted" />
      <div className="flex min-w-0 flex-1 flex-col gap-1.5">
        <div className="flex items-start gap-2">
          <p className="wrap-anywhere min-w-0 flex-1 font-medium">{line}</p>
          {ms !== undefined && (
            <span className="shrink-0 text-muted text-sm/5 tabular-nums">
              {ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`}
            </span>
          )}
          <Pill tone={tone}>{over && step.state === "queued" ? "Not run" : label}</Pill>
        </div>
        {details.length > 0 && (
          <p className="wrap-anywhere whitespace-pre-wrap text-muted text-sm">{details.join("\n")}</p>
        )}
        {step.result && <LongText label={`Result of step ${number}`} text={step.result} className="max-h-40!" />}
        {step.error && <p className="wrap-anywhere whitespace-pre-wrap text-red text-sm">{step.error}</p>}
        {step.sessionId && (
          <Link to={{ page: "session", id: step.sessionId }} className={`${buttonClass("secondary", "sm")} self-start`}>
            Open the session
          </Link>
        )}
      </div>
    </li>
  );
}

/** A test run, with a word on where its values are from. */
export function TestResult({ run }: { run: MacroRun }) {
  return (
    <section aria-label="Test run" className="flex flex-col gap-2">
      <p className="wrap-anywhere text-muted text-sm">
        {run.eventId ? `With the newest event, ${run.title}. ` : ""}
        {"Resources were read and nothing was changed. A value that is not known yet stays in {{ }}."}
      </p>
      <RunSteps run={run} />
    </section>
  );
}
