import { useState } from "react";
import { type Setup, useAction } from "@/api";
import { Button } from "@/ui/Button";
import { Field, Input } from "@/ui/Field";
import { Row } from "@/ui/Page";
import { Segmented } from "@/ui/Segmented";

const options = [
  { value: "off", label: "Off" },
  { value: "owner", label: "To the owner" },
  { value: "channel", label: "To a channel" },
] as const;

export function Notify({ setup: { notify, owner } }: { setup: Setup }) {
  const savedChannel = notify === owner ? undefined : notify;
  const [typed, setTyped] = useState<string>();
  const channel = typed ?? savedChannel;
  const choose = useAction("slack.notify");
  const save = useAction("slack.notify", { quiet: true, onSuccess: () => setTyped(undefined) });
  const submit = () => typed === undefined || save.mutate({ to: typed });
  return (
    <div>
      <Row label="Notifications" hint="Also send their titles to Slack.">
        <Segmented
          label="Notifications in Slack"
          options={options}
          value={channel !== undefined ? "channel" : notify ? "owner" : "off"}
          onChange={(to) => {
            save.reset();
            setTyped(to === "channel" ? "" : undefined);
            if (to !== "channel") choose.mutate({ to });
          }}
        />
      </Row>
      {channel !== undefined && (
        <Field row label="Channel ID" hint="Invite the bot there first." error={save.error?.message}>
          <div className="flex shrink-0 gap-2">
            <Input
              className="w-36"
              placeholder="C0123ABCD"
              value={channel}
              onChange={(event) => setTyped(event.target.value)}
              onKeyDown={(event) => event.key === "Enter" && submit()}
            />
            <Button disabled={typed === undefined} busy={save.isPending} onClick={submit}>
              Save
            </Button>
          </div>
        </Field>
      )}
    </div>
  );
}
