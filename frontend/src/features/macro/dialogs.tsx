import { Play, Square } from "lucide-react";
import { useEffect, useState } from "react";
import { type MacroStep, type Trigger, useAction, useOp } from "@/api";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { FieldError } from "@/ui/Field";
import { clock } from "@/ui/format";
import { Pill } from "@/ui/Pill";
import { navigate } from "@/ui/router";
import { Loaded } from "@/ui/States";
import { LongText } from "@/ui/text/LongText";
import { isLive, outcomes } from "./kinds";
import { RunSteps, TestResult } from "./RunSteps";

/** The record of a run, which follows it while it works. */
export function RunDialog({ id, onClose }: { id: string; onClose: () => void }) {
  const query = useOp("macros.record", { id });
  const stop = useAction("macros.stop");
  const again = useAction("macros.run", { onSuccess: ({ id }) => navigate({ page: "macros", id }) });
  const run = query.data;
  const footer =
    run &&
    (isLive(run.state) ? (
      <Button icon={Square} busy={stop.isPending} onClick={() => stop.mutate({ id })}>
        Stop
      </Button>
    ) : (
      <Button
        icon={Play}
        busy={again.isPending}
        onClick={() => again.mutate({ id: run.triggerId, event: run.eventId })}
      >
        Run again
      </Button>
    ));
  return (
    <Dialog title={run?.name ?? "Run"} width={680} onClose={onClose} footer={footer}>
      <Loaded query={query}>
        {(run) => (
          <>
            <p className="mb-3 flex items-start gap-2 text-muted">
              <Pill tone={outcomes[run.state].tone}>{outcomes[run.state].label}</Pill>
              <span className="wrap-anywhere min-w-0">
                {run.title} · {clock(run.createdAt)}
              </span>
            </p>
            <RunSteps run={run} />
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

interface MacroDialogProps {
  macro: Trigger;
  onClose: () => void;
}

export function TestDialog({ macro: { id, name }, onClose }: MacroDialogProps) {
  const { mutate, data, error } = useAction("macros.test", { quiet: true });
  useEffect(() => mutate({ id }), [mutate, id]);
  return (
    <Dialog title={`Test run of ${name}`} width={680} onClose={onClose}>
      <Loaded query={{ data, error, refetch: () => mutate({ id }) }}>{(run) => <TestResult run={run} />}</Loaded>
    </Dialog>
  );
}

function commandText({ command, args = [], env = [], dir, stdin }: MacroStep): string {
  return [
    `program   ${command}`,
    ...args.map((arg) => `argument  ${arg}`),
    ...env.map((entry) => `variable  ${entry}`),
    ...(dir ? [`folder    ${dir}`] : []),
    ...(stdin ? [`input     ${stdin}`] : []),
  ].join("\n");
}

/** Shows each command that the user did not write, whole, before it may run. */
export function ApproveDialog({ macro, onClose }: MacroDialogProps) {
  // What is approved is what was there when the dialog opened.
  const [{ id, name, steps = [] }] = useState(macro);
  const approve = useAction("macros.approve", { quiet: true, onSuccess: onClose });
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" busy={approve.isPending} onClick={() => approve.mutate({ id, steps })}>
        Approve
      </Button>
    </>
  );
  return (
    <Dialog title={`Approve the commands of ${name}`} width={680} onClose={onClose} footer={footer}>
      <div className="flex flex-col gap-3">
        <p className="text-muted">They were imported, or an agent wrote them. They run on this computer as you.</p>
        {steps.map(
          (step, i) =>
            step.unapproved && (
              <div key={i}>
                <h3 className="mb-1 font-medium">Step {i + 1}</h3>
                <LongText exact label={`The command of step ${i + 1}`} text={commandText(step)} />
              </div>
            ),
        )}
        <FieldError error={approve.error?.message} />
      </div>
    </Dialog>
  );
}
