import { LogIn, LogOut, Pencil, RefreshCw, Trash2 } from "lucide-react";
import { useState } from "react";
import { type McpState, type ServerDetail, useAction } from "@/api";
import { Ago } from "@/ui/Ago";
import { Button } from "@/ui/Button";
import { Confirm } from "@/ui/Confirm";
import { ExternalLink, openExternal } from "@/ui/ExternalLink";
import { FieldError } from "@/ui/Field";
import { Fold } from "@/ui/Fold";
import { Menu, MenuItem, MenuSeparator } from "@/ui/Menu";
import { Pill, type Tone } from "@/ui/Pill";
import { Sentence } from "@/ui/Sentence";
import { Approval } from "./Approval";
import { ServerDialog } from "./ServerDialog";

const states: Record<McpState, [string, Tone]> = {
  unapproved: ["Awaits approval", "amber"],
  idle: ["Idle", "neutral"],
  connecting: ["Connecting", "blue"],
  connected: ["Connected", "green"],
  "needs-sign-in": ["Signed out", "amber"],
  failed: ["Failed", "red"],
};

const listening = (n: number) => ["No trigger listens", "1 trigger listens"][n] ?? `${n} triggers listen`;

export function ServerRow({ server }: { server: ServerDetail }) {
  const { id, name, state, problem, stderr } = server;
  const [dialog, setDialog] = useState<"edit" | "approve" | "remove">();
  const close = () => setDialog(undefined);
  // A failure to connect shows as the server's problem.
  const reconnect = useAction("servers.reconnect", { quiet: true });
  const remove = useAction("servers.remove", { quiet: true });
  const signOut = useAction("servers.signOut");
  const browser = useAction("servers.awaitSignIn", { quiet: true, onSuccess: () => reconnect.mutate({ id }) });
  const signIn = useAction("servers.signIn", {
    quiet: true,
    onSuccess({ url }) {
      openExternal(url);
      browser.mutate({ id });
    },
  });
  const [label, tone] = states[state];
  return (
    <li aria-label={name} className="flex flex-col gap-0.5 px-4 py-2.5">
      <div className="flex items-center gap-2">
        <p className="truncate font-medium">{name}</p>
        <Pill tone={tone}>{label}</Pill>
        <span className="flex-1" />
        {state === "needs-sign-in" && (
          <Button size="sm" icon={LogIn} busy={signIn.isPending} onClick={() => signIn.mutate({ id })}>
            Sign in
          </Button>
        )}
        {server.approved ? (
          <Button size="sm" icon={RefreshCw} busy={reconnect.isPending} onClick={() => reconnect.mutate({ id })}>
            Reconnect
          </Button>
        ) : (
          <Button size="sm" onClick={() => setDialog("approve")}>
            Review…
          </Button>
        )}
        <Menu label={`More for ${name}`}>
          <MenuItem icon={Pencil} onClick={() => setDialog("edit")}>
            Edit…
          </MenuItem>
          {server.url && server.approved && (
            <MenuItem
              icon={server.signedIn ? LogOut : LogIn}
              onClick={() => (server.signedIn ? signOut : signIn).mutate({ id })}
            >
              {server.signedIn ? "Sign out" : "Sign in"}
            </MenuItem>
          )}
          <MenuSeparator />
          <MenuItem
            icon={Trash2}
            danger
            onClick={() => {
              remove.reset();
              setDialog("remove");
            }}
          >
            Remove…
          </MenuItem>
        </Menu>
      </div>
      <p title={server.target} className="mono truncate text-muted text-sm">
        {server.target}
      </p>
      <p className="text-muted text-sm">
        {listening(server.listeners)}
        {server.mode && ` · ${server.mode === "push" ? "Push" : "Polling"}`} · Last event:{" "}
        {server.lastEvent ? <Ago at={server.lastEvent} suffix /> : "never"}
      </p>
      {browser.isPending && signIn.data ? (
        <p role="status" className="text-sm">
          Finish signing in{" "}
          <ExternalLink href={signIn.data.url} className="text-violet underline">
            in your browser
          </ExternalLink>
          .
        </p>
      ) : (
        <FieldError error={signIn.error?.message ?? browser.error?.message} />
      )}
      {problem && state !== "needs-sign-in" && (
        <p className="wrap-anywhere text-red text-sm">
          <Sentence text={problem} />
        </p>
      )}
      {stderr && (
        <Fold summary="Recent stderr" className="text-sm">
          <div
            // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit gives the focus to no scrolling box by itself
            tabIndex={0}
            className="mt-1 flex max-h-40 flex-col-reverse overflow-y-auto rounded-control bg-sunken p-2"
          >
            <pre className="mono wrap-anywhere whitespace-pre-wrap">{stderr}</pre>
          </div>
        </Fold>
      )}
      {dialog === "edit" && <ServerDialog server={server} onClose={close} />}
      {dialog === "approve" && <Approval server={server} onClose={close} />}
      {dialog === "remove" && (
        <Confirm
          title={`Remove ${name}?`}
          action="Remove"
          danger
          busy={remove.isPending}
          onConfirm={() => remove.mutate({ id })}
          onClose={close}
        >
          <p>Its secrets are removed from the keyring too.</p>
          <FieldError error={remove.error?.message} />
        </Confirm>
      )}
    </li>
  );
}
