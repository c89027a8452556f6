import type { ReactNode } from "react";
import type { Session } from "@/api";
import { Ago } from "@/ui/Ago";
import { Link } from "@/ui/router";
import { Bolt, stepLine } from "@/ui/SessionState";

interface SessionItemProps {
  session: Session;
  /** The facts on its second line, before its age. */
  facts: (string | false | undefined)[];
  before?: ReactNode;
  below?: ReactNode;
  children?: ReactNode;
}

/** A row of a card that opens a session. Its children are controls at its end. */
export function SessionItem({ session, facts, before, below, children }: SessionItemProps) {
  return (
    <li className="relative flex items-center gap-3 py-2.5 pr-3 pl-4 first:rounded-t-card last:rounded-b-card hover:bg-text/2">
      {before}
      <div className="min-w-0 flex-1">
        <Link
          to={{ page: "session", id: session.id }}
          className="block truncate rounded font-medium after:absolute after:inset-0"
        >
          {session.title}
        </Link>
        <p className="flex items-center gap-1 text-muted text-sm">
          {session.triggerId && <Bolt />}
          <span className="truncate empty:hidden">
            {[session.state !== "finished" && stepLine(session), ...facts]
              .filter(Boolean)
              .map((fact) => `${fact} · `)
              .join("")}
          </span>
          <Ago at={session.activeAt} suffix className="shrink-0" />
        </p>
        {below}
      </div>
      <div className="relative flex shrink-0 items-center gap-2">{children}</div>
    </li>
  );
}
