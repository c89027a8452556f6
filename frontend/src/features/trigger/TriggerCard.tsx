import { Fragment } from "react";
import { type Project, type Trigger, useOp } from "@/api";
import { describeChoices } from "@/features/choices/labels";
import { Ago } from "@/ui/Ago";
import { Button } from "@/ui/Button";
import { cx } from "@/ui/cx";
import { Menu, MenuItem, MenuSeparator } from "@/ui/Menu";
import { Pill, tones } from "@/ui/Pill";
import { Sentence } from "@/ui/Sentence";
import { Notice } from "@/ui/States";
import { Switch } from "@/ui/Switch";
import { useTriggerActions } from "./actions";
import { Events } from "./Events";
import { worksInFolder } from "./editor/draft";
import { sources } from "./sources";
import { isLocal, localZone, moment } from "./sources/schedule/words";
import { writeTags } from "./writes";

export function TriggerCard({ trigger, project }: { trigger: Trigger; project: Project }) {
  const { name, paused, filter, runs, followUps } = trigger;
  const source = sources[filter.kind];
  const { edit, check, toggle, all } = useTriggerActions(trigger);
  const login = useOp("projects.facts", { id: project.id }, { enabled: filter.issues?.assignee === "me" }).data?.login;
  const trouble = paused ? trigger.pausedReason : trigger.checkError;
  const slots = worksInFolder(trigger, project.inForce.defaults) ? 1 : trigger.atOnce;
  const tags = new Set([...source.tags(filter, login), ...writeTags(trigger.writes)]);
  if (runs?.unattended) tags.add("without stopping");
  if (runs?.autoPush) tags.add("opens pull requests");
  if (followUps) tags.add("follows up");
  tags.delete(name);
  const pipelines = useOp("pipelines.list", {}, { enabled: Boolean(runs) }).data;
  const pipeline = pipelines?.find(({ id }) => id === runs?.pipeline)?.name;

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
            {runs
              ? `Runs ${pipeline ?? (pipelines ? "a deleted pipeline" : "a pipeline")}`
              : describeChoices(trigger.choices, project.inForce.defaults)}
            {!paused && (
              <>
                {" "}
                · <Timing trigger={trigger} />
              </>
            )}
          </p>
        </div>
        <div className="flex @max-2xl:flex-col items-end gap-1.5 empty:hidden">
          {paused && <Pill>Paused</Pill>}
          {trigger.waiting > 0 && <Pill tone="amber">{trigger.waiting} waiting</Pill>}
          {trigger.busy > 0 && (
            <Pill tone="blue">
              {trigger.busy} {trigger.busy <= slots && `of ${slots} `}busy
            </Pill>
          )}
        </div>
        {check && (
          <Button icon={check.icon} busy={check.busy} onClick={check.run}>
            <span className="@max-2xl:sr-only">{check.busy ? "Checking…" : check.label}</span>
          </Button>
        )}
        <Switch label={`${name} is on`} checked={!paused} onChange={toggle.run} />
        <Menu label={`More for ${name}`} className="-ml-1">
          {all.map(({ label, icon, danger, run }) => (
            <Fragment key={label}>
              {danger && <MenuSeparator />}
              <MenuItem icon={icon} danger={danger} onClick={run}>
                {label}
              </MenuItem>
            </Fragment>
          ))}
        </Menu>
      </div>
      {trouble && (
        <Notice tone={paused ? "amber" : "red"} className="mr-3.5 mb-3 ml-14.5 text-sm">
          <Sentence text={trouble} />
        </Notice>
      )}
      {trigger.events > 0 && <Events trigger={trigger} />}
    </article>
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
