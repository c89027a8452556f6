import { SquareKanban } from "lucide-react";
import { onDemand } from "@/ui/onDemand";
import type { Source } from "../source";
import { blank, ScopeWords, scopeTags } from "./Scope";

export const card: Source = {
  label: "Card moved or labelled",
  onGitHub: true,
  icon: SquareKanban,
  question: "Which cards?",
  filter: { kind: "card", card: blank },
  prompt: "Read card {{event.number}} and its commits, run the tests and say what you find.",
  baseline: "Earlier changes are marked as seen. Only new ones start a session.",
  name: ({ card: { label, status, mine } = blank }) =>
    `When a card ${mine ? "of mine " : ""}${label === undefined ? `moves to ${status ?? "a status"}` : `gets ${label ? `the ${label}` : "a"} label`}`,
  tags: ({ card = blank }, login) => [
    ...(card.label ? [card.label] : [`${card.status} on ${card.board}`]),
    ...scopeTags(card, login),
  ],
  when: ({ card = blank }) => (
    <>
      When <ScopeWords {...card} />{" "}
      {card.label === undefined ? (
        <>moves to {card.status ? <b>{card.status}</b> : "a status"}</>
      ) : card.label ? (
        <>
          gets the <b>{card.label}</b> label
        </>
      ) : (
        "gets a label"
      )}
    </>
  ),
  Section: onDemand(async () => (await import("./Section")).Section),
};
