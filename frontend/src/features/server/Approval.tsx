import { useState } from "react";
import { type ServerDetail, useAction } from "@/api";
import { Confirm } from "@/ui/Confirm";
import { LongText } from "@/ui/text/LongText";

/** Shows all that a server would run or be sent, and approves exactly that. */
export function Approval({ server, onClose }: { server: ServerDetail; onClose: () => void }) {
  // What is approved is what was shown, even if the server changes while this is open.
  const [{ id, name, url, target, dir, env, headers, clientId, digest }] = useState(server);
  const approve = useAction("servers.approve", { onSuccess: onClose });
  const lines = [
    target,
    dir && `in the folder ${dir}`,
    clientId && `as the OAuth client ${clientId}`,
    ...[...env, ...headers].map(
      (v) => `${v.name}: ${v.secret ? "(a secret that you keep on this computer)" : JSON.stringify(v.value)}`,
    ),
  ];
  return (
    <Confirm
      title={`Approve ${name}?`}
      action="Approve"
      busy={approve.isPending}
      onConfirm={() => approve.mutate({ id, digest })}
      onClose={onClose}
    >
      <p>
        Someone else supplied this server.{" "}
        {url ? "Switchboard will call this address, and send it these values." : "This program will run as you."}
      </p>
      <LongText exact label="Server" text={lines.filter(Boolean).join("\n")} className="mt-2 text-text" />
    </Confirm>
  );
}
