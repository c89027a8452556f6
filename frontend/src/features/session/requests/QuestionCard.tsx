import { MessageCircleQuestion } from "lucide-react";
import { useId, useState } from "react";
import type { Question } from "@/api";
import { Input } from "@/ui/Field";
import { agentName } from "../agentName";
import { Card, type RequestProps } from "./Card";

interface Reply {
  picked: string[];
  typed: string;
}

const noReply: Reply = { picked: [], typed: "" };

function wording({ picked, typed }: Reply): string {
  return [...picked, typed.trim()].filter(Boolean).join(", ");
}

/** Asks the agent's questions. Each needs an option or words of the user's own. */
export function QuestionCard({ session, request }: RequestProps) {
  const agent = agentName(session.choices);
  const questions = request.ask.questions ?? [];
  const [replies, setReplies] = useState(questions.map(() => noReply));
  const answers = replies.map(wording);
  return (
    <Card
      session={session}
      request={request}
      icon={MessageCircleQuestion}
      title={`${agent.opening} has ${questions.length > 1 ? `${questions.length} questions` : "a question"}`}
      accept={{ label: "Answer", decision: answers.every(Boolean) ? { allow: true, answers } : undefined }}
      refuse={{ label: "Skip", question: `Tell ${agent.inside} what to do instead (optional)` }}
    >
      {questions.map((question, index) => (
        <QuestionField
          key={question.text}
          question={question}
          reply={replies[index] ?? noReply}
          onChange={(reply) => setReplies(replies.with(index, reply))}
        />
      ))}
    </Card>
  );
}

interface QuestionFieldProps {
  question: Question;
  reply: Reply;
  onChange: (reply: Reply) => void;
}

function QuestionField({ question: { text, header, options, multi }, reply, onChange }: QuestionFieldProps) {
  const name = useId();
  function pick(label: string, on: boolean) {
    if (!multi) return onChange({ picked: [label], typed: "" });
    onChange({ ...reply, picked: on ? [...reply.picked, label] : reply.picked.filter((other) => other !== label) });
  }
  return (
    <fieldset data-unanswered={wording(reply) ? undefined : ""} className="flex min-w-0 flex-col gap-1.5">
      <legend className="wrap-anywhere mb-2">
        <span className="block text-muted text-sm">{[header, multi && "choose any"].filter(Boolean).join(" · ")}</span>
        <span className="font-medium">{text}</span>
      </legend>
      {options.map(({ label, description }) => (
        <label
          key={label}
          className="flex gap-2.5 rounded-control border px-2.5 py-1.5 hover:border-line-strong has-checked:border-violet has-checked:bg-violet-soft"
        >
          <input
            type={multi ? "checkbox" : "radio"}
            name={name}
            checked={reply.picked.includes(label)}
            onChange={(event) => pick(label, event.target.checked)}
            className="mt-0.75 size-3.5 shrink-0 accent-action"
          />
          <span className="wrap-anywhere">
            {label}
            {description && <span className="block text-muted text-sm">{description}</span>}
          </span>
        </label>
      ))}
      <Input
        aria-label="Your own answer"
        placeholder="Your own answer"
        value={reply.typed}
        onChange={(event) => onChange({ picked: multi ? reply.picked : [], typed: event.target.value })}
      />
    </fieldset>
  );
}
