import { Copy } from "lucide-react";
import { type ComponentProps, useState } from "react";
import { type ConnectSlack, type Setup, useAction, useOp } from "@/api";
import { Button } from "@/ui/Button";
import { copy } from "@/ui/copy";
import { ExternalLink } from "@/ui/ExternalLink";
import { Field, Input } from "@/ui/Field";
import { Fold } from "@/ui/Fold";
import { FormDialog } from "@/ui/FormDialog";

const reference = (variable?: string) => (variable ? `\${${variable}}` : "");

/** Takes the two tokens and the owner. Nothing is kept unless Slack accepts both tokens. */
export function ConnectDialog({ setup, onClose }: { setup: Setup; onClose: () => void }) {
  const [draft, setDraft] = useState<Required<ConnectSlack>>({
    botToken: reference(setup.botVariable),
    appToken: reference(setup.appVariable),
    owner: setup.owner,
    address: setup.address ?? "",
  });
  const manifest = useOp("slack.manifest", {}).data?.text;
  const connect = useAction("slack.connect", { quiet: true, onSuccess: onClose });
  const { error, reset } = connect;
  const errorOf = (name: keyof ConnectSlack) => (error?.field === name ? error.message : undefined);
  const input = (name: keyof ConnectSlack): ComponentProps<"input"> => ({
    value: draft[name],
    type: name.endsWith("Token") && !draft[name].startsWith("$") ? "password" : "text",

    onChange: (event) => {
      setDraft({ ...draft, [name]: event.target.value });
      if (error) reset();
    },
  });
  return (
    <FormDialog
      width={600}
      title="Connect Slack"
      verb="Test and connect"
      action={connect}
      placed={Object.keys(draft)}
      onClose={onClose}
      onSubmit={() => connect.mutate(draft)}
    >
      <div className="flex items-center gap-4">
        <p className="flex-1 text-muted">
          <ExternalLink
            className="text-violet underline"
            href={`https://api.slack.com/apps?new_app=1&manifest_json=${encodeURIComponent(manifest ?? "")}`}
          >
            Create the app in Slack
          </ExternalLink>{" "}
          from its manifest, and install it in your workspace.
        </p>
        <Button icon={Copy} disabled={!manifest} onClick={() => manifest && copy(manifest)}>
          Copy manifest
        </Button>
      </div>
      <Field label="Bot token" hint="On the app’s page, under OAuth & Permissions." error={errorOf("botToken")}>
        <Input placeholder="xoxb-…" {...input("botToken")} />
      </Field>
      <Field
        label="App token"
        hint="Under Basic Information › App-Level Tokens, with the scope connections:write."
        error={errorOf("appToken")}
      >
        <Input placeholder="xapp-…" {...input("appToken")} />
      </Field>
      <p className="text-muted text-sm">
        Tokens go to the system’s keyring. To use an environment variable, write <code>{reference("NAME")}</code>.
      </p>
      <Field
        label="Your member ID"
        hint="In your Slack profile, ⋮ › Copy member ID. This account can start agents here and allow their commands."
        error={errorOf("owner")}
      >
        <Input placeholder="U0123ABCD" {...input("owner")} />
      </Field>
      <Fold summary="Advanced" open={Boolean(setup.address || errorOf("address")) || undefined}>
        <Field className="mt-2" label="API address" error={errorOf("address")}>
          <Input placeholder="https://slack.com/api/" {...input("address")} />
        </Field>
      </Fold>
    </FormDialog>
  );
}
