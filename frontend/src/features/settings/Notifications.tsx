import { Bell } from "lucide-react";
import { type Loudness, type NoticeKind, type Settings, useAction } from "@/api";
import { Button } from "@/ui/Button";
import { Row, Section } from "@/ui/Page";
import { Switch } from "@/ui/Switch";
import { toast } from "@/ui/toast";
import { save } from "./save";

interface Moment {
  setting: Extract<keyof Settings, `notify${string}`>;
  label: string;
  hint?: string;
}

const moments: Record<NoticeKind, Moment> = {
  started: { setting: "notifyStarted", label: "A trigger starts a session" },
  "needs-you": {
    setting: "notifyNeedsYou",
    label: "A session needs you",
    hint: "A request left waiting gets one reminder.",
  },
  finished: { setting: "notifyFinished", label: "A session finishes" },
  failed: { setting: "notifyFailed", label: "A session fails" },
  trouble: { setting: "notifyTrouble", label: "A trigger pauses, or starts are on hold" },
};

export function Notifications({ settings }: { settings: Settings }) {
  return (
    <Section title="Notifications" hint="Several at once come as one. The session that you are looking at makes none.">
      <div className="card divide-y">
        {(Object.keys(moments) as NoticeKind[]).map((kind) => (
          <MomentRow key={kind} kind={kind} loudness={settings[moments[kind].setting]} />
        ))}
      </div>
    </Section>
  );
}

function MomentRow({ kind, loudness }: { kind: NoticeKind; loudness: Loudness }) {
  const { setting, label, hint } = moments[kind];
  const set = (to: Loudness) => save({ [setting]: to }).catch(toast.fault);
  const test = useAction("settings.notify", { onSuccess: ({ message }) => toast.say(message) });
  return (
    <Row label={label} hint={hint}>
      <fieldset aria-label={label} className="flex shrink-0 items-center gap-5">
        <Switch checked={loudness !== "off"} onChange={(on) => set(on ? "quiet" : "off")}>
          Notify
        </Switch>
        <Switch checked={loudness === "sound"} onChange={(on) => set(on ? "sound" : "quiet")}>
          Sound
        </Switch>
        <Button size="sm" icon={Bell} busy={test.isPending} onClick={() => test.mutate({ kind })}>
          Test
        </Button>
      </fieldset>
    </Row>
  );
}
