import { CirclePause, Unplug } from "lucide-react";
import { type HoldKind, useAction, useConnection, useOp } from "@/api";
import { Welcome } from "@/features/away/Welcome";
import { Button, buttonClass } from "@/ui/Button";
import { clock } from "@/ui/format";
import { Link } from "@/ui/router";
import { Sentence } from "@/ui/Sentence";
import { Notice } from "@/ui/States";

const strip = "min-h-10 rounded-none border-b py-1.5 pr-4 pl-5";

/** Says what keeps work from starting: a lost engine, a broken set-up, or a hold. */
export function Banners({ withDoctor }: { withDoctor: boolean }) {
  const connection = useConnection();
  return (
    <div role="status" aria-label="Notices" className="max-h-[35vh] shrink-0 overflow-y-auto">
      {connection === "live" && withDoctor && <Broken />}
      {connection === "live" && <Holds />}
      <Welcome className={strip} />
      {connection === "lost" && (
        <Notice icon={Unplug} className={strip}>
          Switchboard’s engine is not answering, so this may be out of date. Reconnecting…
        </Notice>
      )}
      {connection === "refused" && (
        <Notice tone="red" icon={Unplug} className={strip}>
          <Sentence text="This page’s token is not valid. Open the address that `switchboard serve --listen` printed." />
        </Notice>
      )}
    </div>
  );
}

function Broken() {
  const doctor = useOp("app.doctor", {});
  const holds = useOp("app.status", {}).data?.holds ?? [];
  const again = (
    <Button size="sm" busy={doctor.isFetching} onClick={() => doctor.refetch()}>
      Check again
    </Button>
  );
  return doctor.data?.findings
    .filter(({ level, message }) => level === "broken" && !holds.some((hold) => hold.message.includes(message)))
    .map(({ name, message }) => (
      <Notice key={name} tone="red" className={strip} action={again}>
        <Sentence text={message} />
      </Notice>
    ));
}

/** The section of Settings for each hold that is a limit. Trying again would not end those. */
const limits: Partial<Record<HoldKind, string>> = { cap: "limits", budget: "limits", disk: "sessions-and-worktrees" };

function Holds() {
  const holds = useOp("app.status", {}).data?.holds;
  const retry = useAction("queue.retry");
  const again = (
    <Button size="sm" busy={retry.isPending} onClick={() => retry.mutate({})}>
      Try again
    </Button>
  );
  const way = (section?: string) =>
    section ? (
      <Link to={{ page: "settings", section }} className={buttonClass("secondary", "sm")}>
        Change the limit
      </Link>
    ) : (
      again
    );
  return holds?.map(({ kind, scope, summary, message, until }) => (
    <Notice
      key={`${kind} ${scope}`}
      icon={CirclePause}
      className={strip}
      action={kind === "budget" && scope ? undefined : way(limits[kind])}
    >
      {/* The other messages name their own cause. */}
      {(kind === "cap" || kind === "budget") && (
        <span className="inline-block first-letter:uppercase">{summary}.&nbsp;</span>
      )}
      {(kind === "usage" || kind === "sign-in") && scope && `Profile ${scope}: `}
      {/* A program's own words may end without a full stop, so the way out has a line of its own. */}
      <span className="whitespace-pre-line">
        <Sentence text={message.replace(/\n+/g, "\n")} />
      </span>
      {until && <span className="text-muted"> · Next try at {clock(until)}</span>}
    </Notice>
  ));
}
