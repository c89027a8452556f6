import { Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { type Token, useAction, usePages } from "@/api";
import { Ago } from "@/ui/Ago";
import { Button, IconButton } from "@/ui/Button";
import { Confirm } from "@/ui/Confirm";
import { Row, Section, ShowMore } from "@/ui/Page";
import { Loaded } from "@/ui/States";
import { TokenDialog } from "./TokenDialog";

export function Tokens() {
  const pages = usePages("tokens.list", {});
  const [adding, setAdding] = useState(false);
  return (
    <Section
      title="Tokens"
      hint="A token lets another program call Switchboard over HTTP, and do only what you grant it."
    >
      <Loaded query={pages}>
        {(tokens) => (
          <div className="card divide-y">
            {tokens.map((token) => (
              <TokenRow key={token.id} token={token} />
            ))}
            <div className="flex items-center gap-2 px-4 py-3">
              <p className="flex-1 text-muted text-sm">
                {tokens.length === 0 && "No tokens yet. "}
                They work while <code>switchboard serve --listen</code> runs.
              </p>
              <ShowMore pages={pages} />
              <Button icon={Plus} onClick={() => setAdding(true)}>
                New token
              </Button>
            </div>
          </div>
        )}
      </Loaded>
      {adding && <TokenDialog onClose={() => setAdding(false)} />}
    </Section>
  );
}

function TokenRow({ token }: { token: Token }) {
  const { id, name, grants, usedAt } = token;
  const [open, setOpen] = useState<"grants" | "revoke">();
  const close = () => setOpen(undefined);
  const revoke = useAction("tokens.revoke", { onSuccess: close });
  return (
    <Row label={name} hint={grants.join(", ") || "No grants"}>
      <div className="flex shrink-0 items-center gap-2">
        <span className="text-muted text-sm">
          {usedAt ? (
            <>
              Used <Ago at={usedAt} suffix />
            </>
          ) : (
            "Never used"
          )}
        </span>
        <IconButton icon={Pencil} label={`Change the grants of ${name}`} onClick={() => setOpen("grants")} />
        <IconButton icon={Trash2} label={`Revoke ${name}`} onClick={() => setOpen("revoke")} />
      </div>
      {open === "grants" && <TokenDialog token={token} onClose={close} />}
      {open === "revoke" && (
        <Confirm
          danger
          title={`Revoke ${name}?`}
          action="Revoke"
          busy={revoke.isPending}
          onConfirm={() => revoke.mutate({ id })}
          onClose={close}
        >
          Programs that use it are cut off at once. This cannot be undone.
        </Confirm>
      )}
    </Row>
  );
}
