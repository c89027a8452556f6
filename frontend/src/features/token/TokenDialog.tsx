import { Copy } from "lucide-react";
import { useState } from "react";
import { type Grant, type NewToken, type Token, useAction } from "@/api";
import { Button } from "@/ui/Button";
import { copy } from "@/ui/copy";
import { Dialog } from "@/ui/Dialog";
import { Field, Input } from "@/ui/Field";
import { FormDialog } from "@/ui/FormDialog";
import { GrantPicker, grantHints } from "./GrantPicker";

/** Makes a token and shows its secret, or changes the grants of `token`. */
export function TokenDialog({ token, onClose }: { token?: Token; onClose: () => void }) {
  const [name, setName] = useState("");
  const [held, setHeld] = useState<Grant[]>(token?.grants ?? []);
  const create = useAction("tokens.create", { quiet: true });
  const grant = useAction("tokens.grant", { quiet: true, onSuccess: onClose });
  if (create.data) return <Secret token={create.data} onClose={onClose} />;

  return (
    <FormDialog
      width={720}
      title={token ? `Grants of ${token.name}` : "New token"}
      verb={token ? "Save" : "Make token"}
      action={token ? grant : create}
      placed={["name"]}
      onClose={onClose}
      onSubmit={() => (token ? grant.mutate({ id: token.id, grants: held }) : create.mutate({ name, grants: held }))}
    >
      {!token && (
        <Field label="Name" error={create.error?.field === "name" ? create.error.message : undefined}>
          <Input
            placeholder="dashboard"
            value={name}
            onChange={(event) => {
              setName(event.target.value);
              if (create.error) create.reset();
            }}
          />
        </Field>
      )}
      <GrantPicker hints={grantHints} value={held} onChange={setHeld} />
    </FormDialog>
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
