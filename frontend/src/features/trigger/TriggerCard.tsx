import { useState } from "react";
import { type Project, type Trigger, useOp } from "@/api";
import { describeChoices } from "@/features/choices/labels";
import { describeSteps } from "@/features/macro/kinds";
import { Ago } from "@/ui/Ago";
import { Button } from "@/ui/Button";
import { cx } from "@/ui/cx";
import { count } from "@/ui/format";
import { onDemand } from "@/ui/onDemand";
import { Pill, tones } from "@/ui/Pill";
import { Sentence } from "@/ui/Sentence";
import { Notice } from "@/ui/States";
import { Switch } from "@/ui/Switch";
import { useTriggerActions } from "./actions";
import { Events } from "./Events";
import { worksInFolder } from "./editor/draft";
import { sources } from "./sources";
import { isLocal, localZone, moment } from "./sources/schedule/words";
import { TriggerMenu } from "./TriggerMenu";
import { writeTags } from "./writes";

const ApproveDialog = onDemand(async () => (await import("@/features/macro/dialogs")).ApproveDialog);

interface TriggerCardProps {
  trigger: Trigger;
  project?: Project;
  /** For a page that is not the project's own. */
  namesProject?: boolean;
}

export function TriggerCard({ trigger, project, namesProject }: TriggerCardProps) {
  const { name, paused, filter, runs, job, steps, onlyIf, followUps, mode } = trigger;
  const source = sources[filter.kind];
  const [reviewing, setReviewing] = useState(false);
  const { edit, run, check, toggle, all } = useTriggerActions(trigger);
  const main = run ?? check;
  const defaults = project?.inForce.defaults ?? {};
  const login = useOp("projects.facts", { id: trigger.projectId }, { enabled: filter.issues?.assignee === "me" }).data
    ?.login;
  const trouble = paused ? trigger.pausedReason : trigger.checkError;
  const slots = worksInFolder(trigger, defaults) ? 1 : trigger.atOnce;
  const tags = new Set([...source.tags(filter, login), ...writeTags(trigger.writes)]);
  if (runs?.unattended) tags.add("without stopping");
  if (runs?.autoPush) tags.add("opens pull requests");
  if (followUps) tags.add("follows up");
  if (trigger.oneProblem) tags.add("one session a problem");
  if (onlyIf) tags.add(count(onlyIf.length, "condition"));
  tags.delete(name);
  const pipelines = useOp("pipelines.list", {}, { enabled: Boolean(runs) }).data;
  const pipeline = pipelines?.find(({ id }) => id === runs?.pipeline)?.name;
  function does() {
    if (steps) return describeSteps(steps).replace(/^./, (letter) => letter.toUpperCase());
    if (job)
      return `Makes a job for ${job.sessionLabel ? `a session labelled ${job.sessionLabel}` : "your open session"}`;
    if (runs) return `Runs ${pipeline ?? (pipelines ? "a deleted pipeline" : "a pipeline")}`;
    return describeChoices(trigger.choices, defaults);
  }

  return (
    <article aria-label={name} className="card @container">
      <div className="flex items-center gap-3 py-3 pr-2.5 pl-3.5">
        <span
          className={cx("grid size-8 shrink-0 place-items-center rounded-lg", tones[paused ? "neutral" : "violet"])}
        >
          <source.icon size={17} />
        </span>
        <div className="min-w-0 flex-1">
          <div className="flex flex-wrap items-center gap-x-2 gap-y-0.5">
            <h2 className="flex min-w-0 font-semibold text-md">
              <button type="button" title="Edit" onClick={edit.run} className="truncate rounded hover:underline">
                {name}
              </button>
            </h2>
            {[...tags].map((tag) => (
              <Pill key={tag}>{tag}</Pill>
            ))}
          </div>
          <p className="wrap-anywhere text-muted text-sm">
            {namesProject && project && `${project.name} · `}
            {does()}
            {!paused && filter.kind !== "hand" && (
              <>
                {" "}
                ·{" "}
                <span className="inline-block">
                  <Timing trigger={trigger} />
                </span>
              </>
            )}
          </p>
        </div>
        <div className="flex @max-2xl:flex-col items-end gap-1.5 empty:hidden">
          {paused ? <Pill>Paused</Pill> : mode && <ModePill mode={mode} />}
          {trigger.waiting > 0 && <Pill tone="amber">{trigger.waiting} waiting</Pill>}
          {trigger.busy > 0 && (
            <Pill tone="blue">
              {trigger.busy} {job ? "open" : `${trigger.busy <= slots ? `of ${slots} ` : ""}busy`}
            </Pill>
          )}
        </div>
        {main && (
          <Button icon={main.icon} title={main.label} busy={main.busy} onClick={main.run}>
            <span className="@max-2xl:sr-only">{main === check && main.busy ? "Checking…" : main.label}</span>
          </Button>
        )}
        <Switch label={`${name} is on`} checked={!paused} onChange={toggle.run} />
        <TriggerMenu trigger={trigger} actions={all} />
      </div>
      {trouble && (
        <Notice tone={paused ? "amber" : "red"} className="mr-3.5 mb-3 ml-14.5 text-sm">
          <Sentence text={trouble} />
        </Notice>
      )}
      {steps?.some(({ unapproved }) => unapproved) && (
        <Notice
          className="mr-3.5 mb-3 ml-14.5 text-sm"
          action={
            <Button size="sm" onClick={() => setReviewing(true)}>
              Review…
            </Button>
          }
        >
          It has a command that you did not write, and does not run until you approve it.
        </Notice>
      )}
      {trigger.events > 0 && <Events trigger={trigger} />}
      {reviewing && <ApproveDialog macro={trigger} onClose={() => setReviewing(false)} />}
    </article>
  );
}

/** How a trigger on an MCP resource hears of changes. */
function ModePill({ mode }: { mode: string }) {
  return (
    <Pill tone={mode === "push" ? "green" : "neutral"} title={mode} className="first-letter:uppercase">
      {mode}
    </Pill>
  );
}

/** When a schedule is next due, on the user's own clock, or when any other trigger last looked. */
function Timing({ trigger: { filter, nextAt, checkedAt } }: { trigger: Trigger }) {
  if (filter.schedule) {
    if (!nextAt) return "done";
    return `next ${moment(nextAt, localZone())}${isLocal(filter.schedule.zone) ? "" : " your time"}`;
  }
  return checkedAt ? (
    <>
      checked <Ago at={checkedAt} suffix />
    </>
  ) : (
    "not checked yet"
  );
}
