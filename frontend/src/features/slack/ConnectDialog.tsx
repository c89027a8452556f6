import { Copy } from "lucide-react";
import { type ComponentProps, useState } from "react";
import { type ConnectSlack, type Setup, useAction, useOp } from "@/api";
import { Button } from "@/ui/Button";
import { copy } from "@/ui/copy";
import { Dialog } from "@/ui/Dialog";
import { ExternalLink } from "@/ui/ExternalLink";
import { Field, FieldError, Input } from "@/ui/Field";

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
  const { mutate, reset, error, isPending } = useAction("slack.connect", { quiet: true, onSuccess: onClose });
  const submit = () => isPending || mutate(draft);
  const errorOf = (name: keyof ConnectSlack) => (error?.field === name ? error.message : undefined);
  const input = (name: keyof ConnectSlack): ComponentProps<"input"> => ({
    value: draft[name],
    type: name.endsWith("Token") && !draft[name].startsWith("$") ? "password" : "text",
    onKeyDown: (event) => event.key === "Enter" && submit(),
    onChange: (event) => {
      setDraft({ ...draft, [name]: event.target.value });
      if (error) reset();
    },
  });
  return (
    <Dialog
      sticky
      width={600}
      title="Connect Slack"
      onClose={onClose}
      onSubmit={submit}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" busy={isPending} onClick={submit}>
            Test and connect
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-3">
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
        <details open={Boolean(setup.address || errorOf("address")) || undefined}>
          <summary className="text-muted">Advanced</summary>
          <Field className="mt-2" label="API address" error={errorOf("address")}>
            <Input placeholder="https://slack.com/api/" {...input("address")} />
          </Field>
        </details>
        <FieldError error={error?.field ? undefined : error?.message} />
      </div>
    </Dialog>
  );
}
