import { type Decided, useAction, useOp } from "@/api";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { FieldError } from "@/ui/Field";
import { Loaded, Notice } from "@/ui/States";
import { LongText } from "@/ui/text/LongText";
import type { Tested } from "./useBacktest";

/** The text that the agent would get for a past event, and the way to try it. */
export function Preview({ tested, event, onClose }: { tested: Tested; event: Decided; onClose: () => void }) {
  const past = { ...tested, key: event.key };
  const briefed = useOp("triggers.prompt", past, { staleTime: 0 });
  const distrust = briefed.data?.distrust;
  const trial = useAction("triggers.trial", { quiet: true });
  return (
    <Dialog
      title={event.title}
      width={660}
      onClose={onClose}
      footer={
        <>
          <p role="status" className="flex-1 text-muted text-sm">
            {trial.data
              ? "The trial has started, and is among the project’s sessions."
              : "A trial is a real session, with no cap on spend or time. Switchboard writes nothing to GitHub for it."}
          </p>
          <Button
            variant={distrust && !trial.data ? "danger" : "primary"}
            disabled={!briefed.data}
            busy={trial.isPending}
            onClick={trial.data ? onClose : () => trial.mutate({ ...past, force: Boolean(distrust) })}
          >
            {trial.data ? "Done" : distrust ? "Start a trial anyway" : "Start a trial"}
          </Button>
        </>
      }
    >
      <Loaded query={briefed}>
        {({ text }) => (
          <div className="flex flex-col gap-2.5">
            {distrust && <Notice>It would be skipped: {distrust}. Read the text before you start it.</Notice>}
            <p className="text-muted">
              {tested.draft?.runs ? "The task that the pipeline’s steps would get:" : "The agent would get:"}
            </p>
            <LongText exact={Boolean(distrust)} label="Text" text={text} />
            <FieldError error={trial.error?.message} />
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}
