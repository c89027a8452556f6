import { useState } from "react";
import { type Trigger, useAction } from "@/api";
import { Button, buttonClass } from "@/ui/Button";
import { ExternalLink } from "@/ui/ExternalLink";
import { Field, Input } from "@/ui/Field";
import { clock } from "@/ui/format";
import { reveal } from "@/ui/reveal";
import { Link } from "@/ui/router";
import { Sentence } from "@/ui/Sentence";

/** Asks why one issue or run did or did not start. It is empty for a trigger that watches neither. */
export function WhyBox({ trigger: { id, filter } }: { trigger: Trigger }) {
  const [what, setWhat] = useState("");
  const why = useAction("triggers.why", { quiet: true });
  const start = useAction("events.start", { onSuccess: () => why.variables && why.mutate(why.variables) });
  if (!filter.ci && !filter.issues && !filter.card && !filter.comment) return null;
  const event = why.data?.event;
  return (
    <form
      className="flex flex-col gap-2"
      onSubmit={(submitted) => {
        submitted.preventDefault();
        if (what.trim()) why.mutate({ id, what });
      }}
    >
      <Field label={`Why did ${filter.ci ? "a run" : "an issue"} start, or not?`} error={why.error?.message}>
        <div className="flex gap-2">
          <Input
            className="flex-1"
            placeholder="Its number, or its address on GitHub"
            value={what}
            onChange={({ target }) => setWhat(target.value)}
          />
          <Button type="submit" busy={why.isPending}>
            Explain
          </Button>
        </div>
      </Field>
      <div role="status" className="empty:hidden">
        {why.data && (
          <div ref={reveal} className="flex scroll-mb-5 items-center gap-3 rounded-lg bg-sunken px-3 py-2">
            <div className="wrap-anywhere min-w-0 flex-1">
              <p className="truncate font-medium">
                <ExternalLink href={why.data.url} className="rounded hover:underline">
                  {why.data.title}
                </ExternalLink>
              </p>
              <Sentence text={why.data.answer} />
              {event && <p className="text-muted text-sm">Happened {clock(event.at)}</p>}
            </div>
            {event?.sessionState ? (
              <Link to={{ page: "session", id: event.sessionId }} className={buttonClass("secondary", "sm")}>
                Open
              </Link>
            ) : (
              event &&
              !why.data.started && (
                <Button size="sm" busy={start.isPending} onClick={() => start.mutate({ id: event.id })}>
                  {event.state === "waiting" ? "Start now" : "Start anyway"}
                </Button>
              )
            )}
          </div>
        )}
      </div>
    </form>
  );
}
