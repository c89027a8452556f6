import { Copy } from "lucide-react";
import { useState } from "react";
import { type Grant, type NewToken, type Token, useAction } from "@/api";
import { Button } from "@/ui/Button";
import { copy } from "@/ui/copy";
import { Dialog } from "@/ui/Dialog";
import { Field, FieldError, Input } from "@/ui/Field";
import { Row } from "@/ui/Page";
import { Switch } from "@/ui/Switch";
import { grantHints, grants } from "./grants";

/** Makes a token and shows its secret, or changes the grants of `token`. */
export function TokenDialog({ token, onClose }: { token?: Token; onClose: () => void }) {
  const [name, setName] = useState("");
  const [held, setHeld] = useState<Grant[]>(token?.grants ?? []);
  const create = useAction("tokens.create", { quiet: true });
  const grant = useAction("tokens.grant", { quiet: true, onSuccess: onClose });
  if (create.data) return <Secret token={create.data} onClose={onClose} />;

  const { error, isPending } = token ? grant : create;
  function submit() {
    if (isPending) return;
    if (token) grant.mutate({ id: token.id, grants: held });
    else create.mutate({ name, grants: held });
  }
  return (
    <Dialog
      sticky
      width={720}
      title={token ? `Grants of ${token.name}` : "New token"}
      onClose={onClose}
      onSubmit={submit}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" busy={isPending} onClick={submit}>
            {token ? "Save" : "Make token"}
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-3">
        {!token && (
          <Field label="Name" error={error?.message}>
            <Input
              placeholder="dashboard"
              value={name}
              onChange={(event) => {
                setName(event.target.value);
                if (error) create.reset();
              }}
              onKeyDown={(event) => event.key === "Enter" && submit()}
            />
          </Field>
        )}
        {token && <FieldError error={error?.message} />}
        <div className="card divide-y">
          {grants.map((each) => (
            <Row key={each} label={each} hint={grantHints[each]}>
              <Switch
                label={each}
                checked={held.includes(each)}
                onChange={(on) => setHeld(on ? [...held, each] : held.filter((other) => other !== each))}
              />
            </Row>
          ))}
        </div>
      </div>
    </Dialog>
  );
}

function Secret({ token, onClose }: { token: NewToken; onClose: () => void }) {
  return (
    <Dialog
      sticky
      title={`Copy the token ${token.name}`}
      onClose={onClose}
      footer={
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      }
    >
      <p className="text-muted">It is not shown again. If you lose it, revoke it and make another.</p>
      <div className="mt-3 flex gap-2">
        <Input
          readOnly
          aria-label="Secret"
          className="flex-1 font-mono"
          value={token.secret}
          onFocus={(event) => event.target.select()}
        />
        <Button icon={Copy} onClick={() => copy(token.secret)}>
          Copy
        </Button>
      </div>
    </Dialog>
  );
}
