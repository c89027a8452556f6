import { AtSign, CircleDot, Tag, User, Users } from "lucide-react";
import { useState } from "react";
import type { IssuesFilter } from "@/api";
import { FieldError, Input } from "@/ui/Field";
import { Segmented } from "@/ui/Segmented";
import { SelectChip } from "@/ui/SelectChip";
import { Notice } from "@/ui/States";
import { Option } from "./Option";
import type { SectionProps, Source } from "./source";

const me = "me";
const blank: IssuesFilter = { label: "switchboard", assignee: "", anyone: false };
const who = (assignee: string) => (assignee === me ? "you" : `@${assignee.replace(/^@/, "")}`);

export const issues: Source = {
  label: "Issues for you",
  onGitHub: true,
  icon: CircleDot,
  question: "Which issues?",
  filter: { kind: "issues", issues: blank },
  prompt: "Work on issue {{event.number}}, {{event.title}}. Write a failing test first, then fix it and run the tests.",
  baseline: "Issues that match now are marked as seen. Only new ones start a session.",
  name: () => "Issues for you",
  tags: ({ issues: { label, assignee, anyone, trustMyLabel } = blank }, login = me) =>
    [
      label,
      assignee && `assigned to ${who(assignee === me ? login : assignee)}`,
      anyone ? "from anyone" : trustMyLabel ? "trusts my label" : "",
    ].filter(Boolean),
  when: ({ issues: { label, assignee, anyone, trustMyLabel } = blank }) => (
    <>
      When an issue{" "}
      {anyone && (
        <>
          from <b>anyone</b>{" "}
        </>
      )}
      {label && (
        <>
          gets the <b>{label}</b> label
        </>
      )}
      {label && assignee && " and "}
      {assignee && (
        <>
          is assigned to <b>{who(assignee)}</b>
        </>
      )}
      {!label && !assignee && "matches"}
      {trustMyLabel && (
        <>
          {" "}
          (a stranger’s too, <b>if you labelled it</b>)
        </>
      )}
    </>
  ),
  Section,
};

const matches = [
  { value: "label", label: "With a label" },
  { value: "assignee", label: "Assigned to me" },
  { value: "both", label: "Both" },
] as const;

type Match = (typeof matches)[number]["value"];

function Section({ filter: { issues = blank }, onChange, project, stateLabels, facts, errorAt }: SectionProps) {
  // These cannot be read off the filter while one of its inputs is empty.
  const [match, setMatch] = useState<Match>(!issues.assignee ? "label" : issues.label ? "both" : "assignee");
  const [someoneElse, setSomeoneElse] = useState(![me, ""].includes(issues.assignee));
  const [lastLabel, setLastLabel] = useState(issues.label || blank.label);
  const set = (change: Partial<IssuesFilter>) => onChange({ kind: "issues", issues: { ...issues, ...change } });

  function pickMatch(next: Match) {
    setMatch(next);
    setLastLabel(issues.label || lastLabel);
    if (!issues.assignee) setSomeoneElse(false);
    set({
      label: next === "assignee" ? "" : issues.label || lastLabel,
      assignee: next === "label" ? "" : issues.assignee || me,
    });
  }
  function pickAssignee(picked: string) {
    setSomeoneElse(picked !== me);
    set({ assignee: picked === me ? me : "" });
  }

  const assignee = (
    <div className="flex min-w-0 flex-1 items-center gap-2">
      <SelectChip
        label="Assignee"
        icon={User}
        value={someoneElse ? "other" : me}
        options={[
          { value: me, label: "Me" },
          { value: "other", label: "Someone else…" },
        ]}
        onChange={pickAssignee}
      />
      {someoneElse ? (
        <Input
          required
          name="filter.issues.assignee"
          data-missing="Type a GitHub login, or pick Me."
          aria-label="Login"
          aria-invalid={Boolean(errorAt("filter.issues.assignee"))}
          icon={AtSign}
          placeholder="login"
          className="flex-1"
          value={issues.assignee}
          onChange={(event) => set({ assignee: event.target.value.trim() })}
        />
      ) : (
        facts && <span className="truncate text-muted text-sm">@{facts.login} signed in to gh</span>
      )}
    </div>
  );

  return (
    <>
      <div className="flex items-center gap-2">
        <Segmented label="Which issues" value={match} options={matches} onChange={pickMatch} />
        {match === "assignee" ? (
          assignee
        ) : (
          <Input
            required
            pattern=".*\S.*"
            name="filter.issues.label"
            data-missing="Type the label that should start a session."
            aria-label="Label"
            aria-invalid={Boolean(errorAt("filter.issues.label"))}
            icon={Tag}
            className="flex-1"
            value={issues.label}
            onChange={(event) => set({ label: event.target.value })}
          />
        )}
      </div>
      {match === "both" && assignee}
      <FieldError error={errorAt("filter.issues.label") ?? errorAt("filter.issues.assignee")} />
      <Option label="Only from collaborators" checked={!issues.anyone} onChange={(only) => set({ anyone: !only })}>
        {issues.anyone ? (
          <span className="text-amber">A stranger’s issue can start a session on this computer.</span>
        ) : (
          "Other people’s issues wait for Start anyway."
        )}
      </Option>
      {!issues.anyone && match !== "assignee" && (
        <Option
          label="Trust an issue that I labelled myself"
          checked={Boolean(issues.trustMyLabel)}
          onChange={(trust) => set({ trustMyLabel: trust || undefined })}
        >
          Whoever opened it. Read it before you label it.
        </Option>
      )}
      {match === "label" && stateLabels === false && facts && facts.collaborators > 1 && (
        <Notice icon={Users} className="text-sm">
          {project?.repo} has {facts.collaborators} collaborators. Everyone’s {issues.label} issues will start here.
          Pick Both, or turn on state labels in 3.
        </Notice>
      )}
    </>
  );
}
