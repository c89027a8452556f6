import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import type { IssuesFilter, SourceFilter, TriggerDraft } from "@/api";
import { sources } from "../sources";
import { newDraft } from "./draft";
import { Summary } from "./Summary";

function sentence(change: Partial<TriggerDraft>) {
  const draft = { ...newDraft({}, { repo: "acme/api" }), ...change };
  const summary = createElement(Summary, { draft, defaults: {}, defaultBranch: "main", pipeline: "Fix CI" });
  return renderToStaticMarkup(summary).replace(/<\/?b>/g, "");
}

const issues = (change: Partial<IssuesFilter>): SourceFilter => ({
  kind: "issues",
  issues: { label: "bug", assignee: "", anyone: false, ...change },
});
const myCI: SourceFilter = { kind: "ci", ci: { branch: "", workflows: ["test", "lint"], cancelled: true, mine: true } };
const tokyo: SourceFilter = { kind: "schedule", schedule: { repeat: "cron", cron: "0 8 * * 1", zone: "Asia/Tokyo" } };

test.each<[Partial<TriggerDraft>, string]>([
  [{}, "When an issue gets the switchboard label, start a session in a new worktree. Up to 3 at once."],
  [{ runs: { pipeline: "fix-ci" }, choices: { workspace: "folder" } }, "label, run Fix CI in a new worktree. Up to 3"],
  [
    { runs: { pipeline: "fix-ci", unattended: true, autoPush: true } },
    "worktree, without stopping for you. Open the pull request without you. Up",
  ],
  [{ followUps: 1 }, "worktree. Follow up on the pull request for up to 1 round. Up"],
  [{ atOnce: 1 }, "a new worktree. One at a time."],
  [{ choices: { workspace: "folder" } }, "the project folder. One at a time."],
  [{ filter: issues({ assignee: "me" }) }, "When an issue gets the bug label and is assigned to you, start"],
  [{ filter: issues({ anyone: true }) }, "When an issue from anyone gets"],
  [{ filter: issues({ trustMyLabel: true }) }, "bug label (a stranger’s too, if you labelled it), start"],
  [{ writes: { stateLabels: true, assign: false } }, "worktree. Keep a state label on the issue. Up"],
  [{ writes: { stateLabels: false, assign: true } }, "worktree. Assign the issue to you. Up"],
  [{ writes: { stateLabels: true, assign: true } }, "Keep a state label on the issue and assign it to you. Up"],
  [{ filter: myCI }, "When test or lint fails or is cancelled on main for a commit of yours, start"],
  [{ filter: sources.schedule.filter }, "Weekdays at 08:00, start a session in a new worktree. Up to 3 at once."],
  [{ filter: tokyo }, "Whenever 0 8 * * 1 is due (Asia/Tokyo), start"],
])("the sentence for %j", (change, says) => expect(sentence(change)).toContain(says));

test.each<[SourceFilter, string[]]>([
  [issues({ assignee: "me", trustMyLabel: true }), ["bug", "assigned to @maintainer", "trusts my label"]],
  [issues({ label: "", assignee: "teammate", anyone: true }), ["assigned to @teammate", "from anyone"]],
  [myCI, ["test", "lint", "also cancelled", "only my commits"]],
])("the card's pills for %j", (filter, tags) => expect(sources[filter.kind].tags(filter, "maintainer")).toEqual(tags));
