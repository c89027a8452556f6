import { MessageSquareCode } from "lucide-react";
import type { CommentFilter } from "@/api";
import { Scope, ScopeWords, scopeTags } from "../card/Scope";
import type { SectionProps, Source } from "../source";

const blank: CommentFilter = { name: "", mine: false, anyone: false };

export const comment: Source = {
  label: "I comment /claude <name>",
  onGitHub: true,
  icon: MessageSquareCode,
  question: "Which comments?",
  filter: { kind: "comment", comment: blank },
  prompt: "Do what my comment on card {{event.number}} asks: {{event.comment}}",
  baseline: "Comments that are there now are marked as seen. Only new ones start a session.",
  name: () => "Name this trigger",
  tags: ({ comment = blank }, login) => [`/claude ${comment.name}`, ...scopeTags(comment, login)],
  when: ({ comment = blank }) => (
    <>
      When you comment <b>/claude</b> and this trigger’s name on <ScopeWords {...comment} />
    </>
  ),
  Section,
};

function Section({ filter: { comment = blank }, onChange, name, facts }: SectionProps) {
  return (
    <>
      <p className="wrap-anywhere text-muted">
        {name.trim() ? "Begin" : "Name the trigger above. Then begin"} a line of a new comment with{" "}
        <code className="mono rounded bg-text/6 px-1 text-text">/claude {name.trim() || "<name>"}</code>. Only comments
        by {facts ? `@${facts.login}` : "you"} count, and not in a quote or in code.
      </p>
      <Scope scope={comment} onChange={(change) => onChange({ kind: "comment", comment: { ...comment, ...change } })} />
    </>
  );
}
