import { Pause, Pencil, Play, RefreshCw, Trash2 } from "lucide-react";
import { call, type Project, type Trigger, useAction } from "@/api";
import { describeChoices, resolve } from "@/features/choices/labels";
import { Ago } from "@/ui/Ago";
import { Button } from "@/ui/Button";
import { cx } from "@/ui/cx";
import { Menu, MenuItem, MenuSeparator } from "@/ui/Menu";
import { Pill, tones } from "@/ui/Pill";
import { Sentence } from "@/ui/Sentence";
import { Notice } from "@/ui/States";
import { Switch } from "@/ui/Switch";
import { toast } from "@/ui/toast";
import { Events } from "./Events";
import { sources } from "./sources";

interface TriggerCardProps {
  trigger: Trigger;
  project: Project;
  onEdit: () => void;
}

export function TriggerCard({ trigger, project, onEdit }: TriggerCardProps) {
  const { id, name, paused, filter } = trigger;
  const source = sources[filter.kind];
  const check = useAction("triggers.check", { onSuccess: ({ message }) => toast.say(message) });
  const toggle = useAction(paused ? "triggers.resume" : "triggers.pause");
  const remove = useAction("triggers.delete", {
    onSuccess: () => toast.undo(`Deleted ${name}.`, () => call("triggers.restore", { id })),
  });
  const trouble = paused ? trigger.pausedReason : trigger.checkError;
  const slots = resolve(trigger.choices, project.defaults).workspace === "folder" ? 1 : trigger.atOnce;
  const tags = new Set(source.tags(filter));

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
              <button type="button" title="Edit" onClick={onEdit} className="truncate rounded hover:underline">
                {name}
              </button>
            </h2>
            {[...tags].map((tag) => (
              <Pill key={tag}>{tag}</Pill>
            ))}
          </div>
          <p className="text-muted text-sm">
            {describeChoices(trigger.choices, project.defaults)}
            {!paused &&
              (trigger.checkedAt ? (
                <>
                  {" "}
                  · checked <Ago at={trigger.checkedAt} suffix />
                </>
              ) : (
                " · not checked yet"
              ))}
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
        <Button icon={RefreshCw} busy={check.isPending} onClick={() => check.mutate({ id })}>
          <span className="@max-2xl:sr-only">{check.isPending ? "Checking…" : "Check now"}</span>
        </Button>
        <Switch label={`${name} is on`} checked={!paused} onChange={() => toggle.mutate({ id })} />
        <Menu label={`More for ${name}`} className="-ml-1">
          <MenuItem icon={Pencil} onClick={onEdit}>
            Edit…
          </MenuItem>
          <MenuItem icon={RefreshCw} onClick={() => check.mutate({ id })}>
            Check now
          </MenuItem>
          <MenuItem icon={paused ? Play : Pause} onClick={() => toggle.mutate({ id })}>
            {paused ? "Resume" : "Pause"}
          </MenuItem>
          <MenuSeparator />
          <MenuItem danger icon={Trash2} onClick={() => remove.mutate({ id })}>
            Delete
          </MenuItem>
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
