import { Inbox } from "lucide-react";
import { type AskKind, type Session, type SidebarProject, useOp } from "@/api";
import { SessionItem } from "@/features/project/SessionItem";
import { Button } from "@/ui/Button";
import { count } from "@/ui/format";
import { Page } from "@/ui/Page";
import { Pill } from "@/ui/Pill";
import { navigate } from "@/ui/router";
import { Empty } from "@/ui/States";
import { commands } from "./commands";

/** The sessions that wait for an answer. The sidebar's list has every unfinished session. */
export function NeedsYouPage({ projects }: { projects: SidebarProject[] }) {
  const waiting = projects
    .flatMap(({ project, sessions }) => sessions.map((session) => ({ session, project: project.name })))
    .filter(({ session }) => session.state === "needs-you");
  const first = waiting[0]?.session;
  return (
    <Page
      title="Needs you"
      subtitle={first && count(waiting.length, "session")}
      action={
        first && (
          <Button
            variant="primary"
            keys={commands.next.keys}
            onClick={() => navigate({ page: "session", id: first.id })}
          >
            Open next
          </Button>
        )
      }
    >
      {first ? (
        <ul aria-label="Sessions" className="card divide-y">
          {waiting.map((row) => (
            <Waiting key={row.session.id} {...row} />
          ))}
        </ul>
      ) : (
        <Empty icon={Inbox} title="Nothing needs you">
          When Claude asks for a permission, has a question or wants a plan approved, the session waits here.
        </Empty>
      )}
    </Page>
  );
}

const askNames: Record<AskKind, string> = {
  permission: "Permission",
  question: "Question",
  plan: "Plan",
  continue: "Interrupted",
  step: "Next step",
  tests: "Tests",
  push: "Push",
};

function Waiting({ session, project }: { session: Session; project: string }) {
  const ask = useOp("sessions.get", { id: session.id }).data?.requests[0]?.ask;
  const below =
    ask?.kind === "permission" || ask?.kind === "tests" ? (
      <p className="mono mt-1.5 w-fit max-w-full truncate rounded-md bg-sunken px-2 py-0.5">
        {ask.call.target || ask.call.tool}
      </p>
    ) : (
      ask?.questions && <p className="mt-1 truncate">{ask.questions[0]?.text}</p>
    );
  return (
    <SessionItem session={session} facts={[project, session.triggerName]} below={below}>
      {ask && <Pill tone="amber">{askNames[ask.kind]}</Pill>}
    </SessionItem>
  );
}
