import { Plug } from "lucide-react";
import { useState } from "react";
import { type ChatState, type Setup, useAction, useOp } from "@/api";
import { Button } from "@/ui/Button";
import { Confirm } from "@/ui/Confirm";
import { FieldError } from "@/ui/Field";
import { Row, Section } from "@/ui/Page";
import { Pill, type Tone } from "@/ui/Pill";
import { Loaded } from "@/ui/States";
import { toast } from "@/ui/toast";
import { ConnectDialog } from "./ConnectDialog";
import { Notify } from "./Notify";
import { People } from "./People";

const states: Record<ChatState, { label: string; tone: Tone }> = {
  off: { label: "Off", tone: "neutral" },
  stopped: { label: "Stopped", tone: "neutral" },
  connecting: { label: "Connecting", tone: "amber" },
  connected: { label: "Connected", tone: "green" },
  failed: { label: "Failed", tone: "red" },
};

export function Slack() {
  const query = useOp("slack.get", {});
  const [connecting, setConnecting] = useState(false);
  const connect = () => setConnecting(true);
  return (
    <Section title="Slack" hint="Start and steer sessions from Slack. Only the people named here are heard.">
      <Loaded query={query}>
        {(setup) => (
          <>
            {setup.state === "off" ? (
              <div className="card flex items-center gap-2 px-4 py-3">
                <p className="flex-1 text-muted text-sm">Not connected. It needs no public address.</p>
                <Button icon={Plug} onClick={connect}>
                  Connect Slack
                </Button>
              </div>
            ) : (
              <div className="card divide-y">
                <Connection setup={setup} onChange={connect} />
                <Notify setup={setup} />
                <People setup={setup} />
              </div>
            )}
            {connecting && <ConnectDialog setup={setup} onClose={() => setConnecting(false)} />}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function Connection({ setup, onChange }: { setup: Setup; onChange: () => void }) {
  const [leaving, setLeaving] = useState(false);
  const test = useAction("slack.test", { onSuccess: ({ message }) => toast.say(message) });
  const disconnect = useAction("slack.disconnect", { onSuccess: ({ message }) => toast.say(message) });
  const { label, tone } = states[setup.state];
  return (
    <div>
      <Row label={`@${setup.botName} in ${setup.team}`} hint="Mention it, or message it.">
        <div className="flex shrink-0 items-center gap-2">
          <Pill tone={tone}>{label}</Pill>
          <Button busy={test.isPending} onClick={() => test.mutate({})}>
            Test
          </Button>
          <Button onClick={onChange}>Change</Button>
          <Button onClick={() => setLeaving(true)}>Disconnect</Button>
        </div>
      </Row>
      <div className="px-4 pb-2.5 empty:hidden">
        <FieldError error={setup.problem} />
      </div>
      {leaving && (
        <Confirm
          danger
          title="Disconnect Slack?"
          action="Disconnect"
          busy={disconnect.isPending}
          onConfirm={() => disconnect.mutate({})}
          onClose={() => setLeaving(false)}
        >
          The tokens and the people are forgotten. Sessions go on, and their threads no longer follow them.
        </Confirm>
      )}
    </div>
  );
}
