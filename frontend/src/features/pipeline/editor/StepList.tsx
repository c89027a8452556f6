import { ArrowDown, ArrowUp, Plus, Trash2 } from "lucide-react";
import { useRef } from "react";
import { flushSync } from "react-dom";
import { pipelineLimits, type StepKind } from "@/api";
import { Button, IconButton } from "@/ui/Button";
import { FieldError, Input } from "@/ui/Field";
import { Switch } from "@/ui/Switch";
import { kinds, pushes } from "../kinds";
import { StepFields } from "./StepFields";
import { add, change, move, type Row, remove } from "./steps";

interface StepListProps {
  rows: Row[];
  onChange: (rows: Row[]) => void;
  errorAt: (field: string) => string | undefined;
}

const moves = [
  { by: -1, icon: ArrowUp, label: "Move up" },
  { by: 1, icon: ArrowDown, label: "Move down" },
] as const;

export function StepList({ rows, onChange, errorAt }: StepListProps) {
  const list = useRef<HTMLDivElement>(null);

  /** Keeps the keyboard in the list: on the name of the step at `at`, or else on the first way to add one. */
  function show(next: Row[], at: number) {
    flushSync(() => onChange(next));
    const name = list.current?.querySelector<HTMLInputElement>(`[name="steps.${at}.name"]`);
    (name ?? list.current?.querySelector<HTMLElement>("fieldset button"))?.focus();
    name?.select();
    name?.closest("section")?.scrollIntoView({ block: "nearest" });
  }
  function addStep(kind: StepKind) {
    const next = add(rows, kind);
    show(
      next,
      next.findIndex((row) => !rows.includes(row)),
    );
  }

  return (
    <div ref={list} className="divide-y">
      {rows.map(({ id, step }, i) => {
        const { icon, label } = kinds[step.kind];
        const own = (field: string) => errorAt(`steps.${i}.${field}`)?.replace(/^Step \d+: /, "");
        return (
          <section key={id} aria-label={`Step ${i + 1}`} className="px-6 py-3.5">
            <div className="-mr-1 flex items-center gap-2">
              <span
                aria-hidden
                className="grid size-5 shrink-0 place-items-center rounded-full bg-sunken font-semibold text-muted text-xs dark:bg-selected"
              >
                {i + 1}
              </span>
              <Input
                aria-label="Step name"
                aria-invalid={Boolean(own("name"))}
                name={`steps.${i}.name`}
                icon={icon}
                className="w-56 font-medium"
                value={step.name}
                onChange={({ target }) => onChange(change(rows, id, { name: target.value }))}
              />
              <span className="mr-auto text-muted text-sm">{label}</span>
              <Switch checked={Boolean(step.wait)} onChange={(wait) => onChange(change(rows, id, { wait }))}>
                Wait for me
              </Switch>
              <span className="ml-2 flex">
                {moves.map(({ by, ...button }) => {
                  const moved = move(rows, i, by);
                  return (
                    <IconButton
                      key={by}
                      {...button}
                      // A disabled button would drop the focus when its step reaches the end.
                      aria-disabled={!moved}
                      className="aria-disabled:opacity-35"
                      onClick={({ currentTarget }) => {
                        if (moved) flushSync(() => onChange(moved));
                        currentTarget.scrollIntoView({ block: "nearest" });
                      }}
                    />
                  );
                })}
                <IconButton icon={Trash2} label="Remove step" onClick={() => show(remove(rows, id), i)} />
              </span>
            </div>
            <div className="mt-2.5 flex flex-col gap-2 pl-7">
              <FieldError error={own("name") ?? own("kind")} />
              <StepFields
                step={step}
                earlier={rows.slice(0, i)}
                onChange={(changes) => onChange(change(rows, id, changes))}
                errorAt={own}
              />
              <FieldError error={own("review.backTo") ?? own("review.rounds")} />
            </div>
          </section>
        );
      })}
      <fieldset aria-label="Add a step" className="flex items-center gap-2 py-3.5 pr-6 pl-13">
        {(["agent", "command", "push"] as const).map((kind) => (
          <Button
            key={kind}
            icon={Plus}
            disabled={
              rows.length >= pipelineLimits.mostSteps ||
              (kind === "push" && pushes({ steps: rows.map(({ step }) => step) }))
            }
            onClick={() => addStep(kind)}
          >
            {kinds[kind].label}
          </Button>
        ))}
        <FieldError error={errorAt("steps")} />
      </fieldset>
    </div>
  );
}
