import { ListChecks, RotateCw, Shield } from "lucide-react";
import { use, useState } from "react";
import type { Mode } from "@/api";
import { modes } from "@/features/choices/labels";
import { PushCard, StepCard, TestsCard } from "@/features/run/cards";
import { RunContext } from "@/features/run/context";
import { currentStep } from "@/features/run/passes";
import { Markdown } from "@/ui/markdown/Markdown";
import { SelectChip } from "@/ui/SelectChip";
import { agentName } from "../agentName";
import { Card, type RequestProps } from "./Card";
import { PermissionCard } from "./PermissionCard";
import { QuestionCard } from "./QuestionCard";

const workingModes = modes.filter(({ value }) => value !== "plan");

function PlanCard(props: RequestProps) {
  const [mode, setMode] = useState<Mode>("acceptEdits");
  const agent = agentName(props.session.choices);
  const run = use(RunContext);
  // A read-only step ends with its plan, and the next step has a mode of its own.
  const carriesOut = !(run && currentStep(run)?.readOnly);
  return (
    <Card
      {...props}
      icon={ListChecks}
      title={`${agent.opening} has a plan`}
      accept={{ label: "Approve", decision: { allow: true, mode } }}
      refuse={{ label: "Revise", question: "What should change?" }}
      actions={() =>
        carriesOut && (
          <SelectChip<Mode>
            label="Carry it out in"
            icon={Shield}
            value={mode}
            options={workingModes}
            onChange={setMode}
          />
        )
      }
    >
      <Markdown text={props.request.ask.plan ?? ""} />
    </Card>
  );
}

function ContinueCard(props: RequestProps) {
  return (
    <Card
      {...props}
      icon={RotateCw}
      title="Carry on with this session?"
      accept={{ label: "Continue", decision: { allow: true } }}
      refuse={{ label: "Leave it stopped" }}
    >
      <p>{props.request.ask.reason || "It was interrupted twice, so it did not resume by itself."}</p>
    </Card>
  );
}

const cards = {
  permission: PermissionCard,
  question: QuestionCard,
  plan: PlanCard,
  continue: ContinueCard,
  step: StepCard,
  tests: TestsCard,
  push: PushCard,
};

/** The card of a session's oldest waiting request. Each request gets a new one, with nothing carried over. */
export function RequestCard(props: Omit<RequestProps, "request">) {
  const request = props.session.requests[0];
  if (!request) return null;
  const Kind = cards[request.ask.kind];
  return <Kind key={request.id} {...props} request={request} />;
}
