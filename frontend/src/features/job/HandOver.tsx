import { PlugZap } from "lucide-react";
import { useAction, useOp } from "@/api";
import { Button } from "@/ui/Button";
import { FieldError } from "@/ui/Field";
import { Row, Section } from "@/ui/Page";
import { Sentence } from "@/ui/Sentence";
import { Notice } from "@/ui/States";
import { Switch } from "@/ui/Switch";
import { toast } from "@/ui/toast";

/** The plugin is a file of the user's, which can change without the feed knowing. */
const useHandOver = () => useOp("handover.get", {}, { staleTime: 0 });

/** Turns handing over on and off. */
export function HandOverSetting() {
  const { data, error } = useHandOver();
  const set = useAction("handover.set", { quiet: true });
  const hint = data?.on
    ? `Sessions that you start in a project’s folder get its jobs. The plugin is in \`${data.folder}\`.`
    : "Adds a plugin to Claude Code, so that a session that you have open is woken by a job.";
  return (
    <Section title="Jobs">
      <div className="card">
        <Row label="Hand jobs to Claude Code" hint={<Sentence text={hint} />}>
          {data && <Switch label="Hand jobs to Claude Code" checked={data.on} onChange={(on) => set.mutate({ on })} />}
        </Row>
        <div className="-mt-1.5 px-4 pb-2.5 empty:hidden">
          <FieldError error={(set.error ?? error)?.message ?? data?.problem} />
        </div>
      </div>
    </Section>
  );
}

/** Says that no session of the user's would hear of a job, and offers to change that. */
export function HandOverNotice() {
  const { data } = useHandOver();
  const set = useAction("handover.set", {
    onSuccess: () => toast.say("Claude Code sessions that you start from now on get jobs. Settings has the way back."),
  });
  if (!data || (data.on && !data.problem)) return null;
  return (
    <Notice
      tone={data.problem ? "amber" : "neutral"}
      icon={PlugZap}
      className="mb-2"
      action={
        <Button size="sm" busy={set.isPending} onClick={() => set.mutate({ on: true })}>
          Set up
        </Button>
      }
    >
      {data.problem ??
        "Your own Claude Code sessions do not hear of jobs yet. Setting up adds a plugin to Claude Code."}
    </Notice>
  );
}
