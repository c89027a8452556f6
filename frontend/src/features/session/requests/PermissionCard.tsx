import { ShieldAlert } from "lucide-react";
import type { CallKind } from "@/api";
import { Button } from "@/ui/Button";
import { Revealed } from "@/ui/text/Revealed";
import { agentName } from "../agentName";
import { CallInput } from "../CallInput";
import { Card, type RequestProps } from "./Card";

const wishes: Partial<Record<CallKind, string>> = {
  run: "run a command",
  read: "read a file",
  search: "search files",
  edit: "edit a file",
  fetch: "use the web",
  subagent: "start a subagent",
};

const stockReason = "This command requires approval";

/** Asks whether a call may run, showing all that it would do and the rules that "Always" would add. */
export function PermissionCard({ session, request }: RequestProps) {
  const { call, dir, reason, rules, subagent } = request.ask;
  const agent = agentName(session.choices);
  const allow = { allow: true };
  const always = rules.length > 0;
  return (
    <Card
      session={session}
      request={request}
      icon={ShieldAlert}
      title={`${subagent ? "A subagent" : agent.opening} wants to ${wishes[call.kind] ?? `use ${call.tool}`}`}
      accept={{ label: "Allow", decision: allow }}
      refuse={{ label: "Deny", question: `Tell ${agent.inside} why, or what to do instead (optional)` }}
      actions={(answer) =>
        always && (
          <>
            <Button aria-describedby={request.id} onClick={() => answer(allow, "session")}>
              Always for this session
            </Button>
            {session.triggerId && (
              <Button aria-describedby={request.id} onClick={() => answer(allow, "trigger")}>
                Always for this trigger
              </Button>
            )}
          </>
        )
      }
      footnote={
        always && (
          <p id={request.id} className="-mt-1 flex flex-wrap items-baseline gap-x-2 text-muted text-sm">
            “Always” allows{" "}
            {rules.map((rule) => (
              <code key={rule} className="mono wrap-anywhere text-text">
                <Revealed text={rule} />
              </code>
            ))}
          </p>
        )
      }
    >
      <div className="flex flex-col gap-2">
        <CallInput call={call} withTarget />
        {dir && dir !== session.path && (
          <p className="wrap-anywhere text-amber">
            In the folder{" "}
            <code className="mono">
              <Revealed text={dir} />
            </code>
          </p>
        )}
        {[call.description, reason === stockReason ? "" : reason].filter(Boolean).map((note = "") => (
          <p key={note} className="wrap-anywhere line-clamp-4 text-muted text-sm">
            <Revealed text={note.slice(0, 1000)} />
          </p>
        ))}
      </div>
    </Card>
  );
}
