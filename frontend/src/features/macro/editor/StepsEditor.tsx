import { ArrowDown, ArrowUp, FlaskConical, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { flushSync } from "react-dom";
import { type Action, eventFields, type MacroRun, type MacroStep, type Project, type SourceKind } from "@/api";
import { Button, IconButton } from "@/ui/Button";
import { FieldError, Input } from "@/ui/Field";
import { Menu, MenuItem } from "@/ui/Menu";
import { reveal } from "@/ui/reveal";
import { Notice } from "@/ui/States";
import { newStep, startsWork, stepKinds, valuesFor } from "../kinds";
import { TestResult } from "../RunSteps";
import { Line } from "./inputs";
import { StepFields } from "./StepFields";

export interface StepsEditorProps {
  steps: MacroStep[];
  source: SourceKind;
  project?: Project;
  onChange: (steps: MacroStep[]) => void;
  errorAt: (field: string) => string | undefined;
  test: { run: () => void; busy: boolean; result?: MacroRun };
}

const moves = [
  { by: -1, icon: ArrowUp, label: "Move up" },
  { by: 1, icon: ArrowDown, label: "Move down" },
] as const;

export function StepsEditor({ steps, source, project, onChange, errorAt, test }: StepsEditorProps) {
  const list = useRef<HTMLDivElement>(null);
  const adder = useRef<HTMLButtonElement>(null);
  const hasContent = source !== "hand" && source !== "schedule";

  function move(i: number, { by, label }: (typeof moves)[number]) {
    const [step, other] = [steps[i], steps[i + by]];
    if (!step || !other) return;
    flushSync(() => onChange(steps.with(i, other).with(i + by, step)));
    list.current?.children[i + by]?.querySelector<HTMLElement>(`[aria-label="${label}"]`)?.focus();
  }

  return (
    <>
      <div ref={list} className="flex flex-col gap-2 empty:hidden">
        {steps.map((step, i) => {
          const { icon: Icon, label, hasResult } = stepKinds[step.kind];
          const at = `steps[${i}]`;
          const own = (field: string) => errorAt(`${at}.${field}`)?.replace(/^Step \d+: /, "");
          const set = (change: Partial<MacroStep>) => onChange(steps.with(i, { ...step, ...change }));
          const values = valuesFor(eventFields[source], hasContent, steps.slice(0, i));
          return (
            <section key={i} aria-label={`Step ${i + 1}`} className="flex flex-col gap-2 rounded-lg border px-3 py-2.5">
              <div className="-mr-1 flex h-7 items-center gap-2">
                <Icon size={15} className="shrink-0 text-violet" />
                <h4 className="mr-auto font-medium">
                  {i + 1}. {label}
                </h4>
                {hasResult && (
                  <>
                    <span aria-hidden className="text-muted text-sm">
                      Result’s name
                    </span>
                    <Input
                      aria-label="Result’s name"
                      name={`${at}.name`}
                      placeholder={String(i + 1)}
                      className="mono w-28"
                      value={step.name ?? ""}
                      onChange={({ target }) => set({ name: target.value })}
                    />
                  </>
                )}
                <span className="flex">
                  {moves.map((way) => (
                    <IconButton
                      key={way.by}
                      icon={way.icon}
                      label={way.label}
                      aria-disabled={!steps[i + way.by]}
                      className="aria-disabled:opacity-35"
                      onClick={() => move(i, way)}
                    />
                  ))}
                  <IconButton
                    icon={Trash2}
                    label="Remove step"
                    onClick={() => {
                      adder.current?.focus();
                      onChange(steps.toSpliced(i, 1));
                    }}
                  />
                </span>
              </div>
              <FieldError error={own("name") ?? own("kind")} />
              {step.unapproved && (
                <Notice
                  className="text-sm"
                  action={
                    <Button size="sm" onClick={() => set({ unapproved: undefined })}>
                      Approve
                    </Button>
                  }
                >
                  You did not write this command. The macro does not run until you approve it.
                </Notice>
              )}
              <WithValues values={startsWork(step) ? [] : values}>
                <StepFields step={step} at={at} project={project} values={values} onChange={set} errorAt={own} />
                {["read", "call", "command"].includes(step.kind) && (
                  <Line label="Time limit" error={own("timeoutSeconds")}>
                    <span className="flex items-center gap-2 text-muted">
                      <Input
                        type="number"
                        aria-label="Time limit in seconds"
                        name={`${at}.timeoutSeconds`}
                        placeholder="60"
                        className="w-20 text-text"
                        value={step.timeoutSeconds ?? ""}
                        onChange={({ target }) =>
                          set({ timeoutSeconds: Math.trunc(Number(target.value)) || undefined })
                        }
                      />
                      seconds
                    </span>
                  </Line>
                )}
              </WithValues>
            </section>
          );
        })}
      </div>
      <div className="flex items-center justify-between gap-2">
        <Menu
          align="start"
          trigger={
            <Button ref={adder} name="steps" icon={Plus}>
              Add a step
            </Button>
          }
        >
          {(Object.keys(stepKinds) as Action[]).map((kind) => (
            <MenuItem key={kind} icon={stepKinds[kind].icon} onClick={() => onChange([...steps, newStep(kind, steps)])}>
              {stepKinds[kind].label}
            </MenuItem>
          ))}
        </Menu>
        {steps.length > 0 && (
          <Button icon={FlaskConical} busy={test.busy} onClick={test.run}>
            Test run
          </Button>
        )}
      </div>
      <FieldError error={errorAt("steps")} />
      {test.result && (
        <div ref={reveal}>
          <TestResult run={test.result} />
        </div>
      )}
    </>
  );
}

const takesValues = "[data-values], [name$='.resource']";

/** Lists the values under a step's fields. One that is pressed goes where the caret last was. */
function WithValues({ values, children }: { values: string[]; children: ReactNode }) {
  const box = useRef<HTMLDivElement>(null);
  const last = useRef<HTMLElement>(null);
  function insert(value: string) {
    const field = last.current?.isConnected ? last.current : box.current?.querySelector<HTMLElement>(takesValues);
    field?.focus();
    // Nothing else types into a field in a way that React sees and Undo takes back.
    document.execCommand("insertText", false, `{{${value}}}`);
  }
  return (
    <div
      ref={box}
      className="flex flex-col gap-1.5"
      onFocusCapture={({ target }) => {
        if (target.matches(takesValues)) last.current = target;
      }}
    >
      {children}
      {values.length > 0 && (
        <Line label="Insert">
          <fieldset aria-label="Insert a value" className="flex min-w-0 flex-wrap gap-1 py-1">
            {values.map((value) => (
              <button
                key={value}
                type="button"
                onClick={() => insert(value)}
                className="mono max-w-full truncate rounded bg-violet-soft px-1 py-px text-violet hover:brightness-95"
              >
                {value}
              </button>
            ))}
          </fieldset>
        </Line>
      )}
    </div>
  );
}
