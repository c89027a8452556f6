import { ArrowUp } from "lucide-react";
import { type KeyboardEvent, use, useEffect, useMemo, useRef } from "react";
import { type Choices, type SessionDetail, useAction } from "@/api";
import { ChoiceChips } from "@/features/choices/ChoiceChips";
import { RunContext } from "@/features/run/context";
import { currentStep, detour } from "@/features/run/passes";
import { Button } from "@/ui/Button";
import { FieldError } from "@/ui/Field";
import { pressed } from "@/ui/shortcuts";
import { agentName } from "../agentName";
import { blank, isBlank, useDraft } from "./draft";
import { PromptBox } from "./PromptBox";

// Safari ends a composition before it reports the Return that ended it, which only this code gives away.
const composingKeyCode = 229;

/** Writes follow-ups. Return sends, also while the agent works. */
export function Composer({
  session: { id, choices, requests },
  onSent,
}: {
  session: SessionDetail;
  onSent: () => void;
}) {
  const agent = agentName(choices);
  const [draft, change] = useDraft(id);
  const send = useAction("sessions.send", {
    onError: (_, { text, images = [] }) =>
      change({ text: [text, draft.text].filter(Boolean).join("\n"), images: [...images, ...draft.images] }),
  });
  const run = use(RunContext);
  const between = run && detour(run);
  const readOnly = run && currentStep(run)?.readOnly;
  const chips = useMemo(() => <Chips id={id} choices={choices} readOnly={readOnly} />, [id, choices, readOnly]);

  // A card that had the focus takes it along when it is answered.
  const field = useRef<HTMLTextAreaElement>(null);
  const asked = requests[0]?.id;
  useEffect(() => {
    if (!asked) return;
    return () => {
      if (document.activeElement === document.body) field.current?.focus();
    };
  }, [asked]);

  function submit() {
    if (isBlank(draft)) return;
    send.mutate({ id, ...draft });
    change(blank);
    onSent();
  }
  function onKeyDown(event: KeyboardEvent) {
    if (!pressed(event, "enter") || event.nativeEvent.isComposing || event.keyCode === composingKeyCode) return;
    event.preventDefault();
    submit();
  }

  return (
    <>
      <FieldError error={send.error?.message} />
      <PromptBox
        field={field}
        label={`Message ${agent.inside}`}
        draft={draft}
        onChange={change}
        onKeyDown={onKeyDown}
        placeholder={between}
        textOnly={Boolean(between)}
        chips={!between && chips}
        action={
          <Button
            size="sm"
            aria-label="Send"
            icon={ArrowUp}
            variant={isBlank(draft) ? "secondary" : "primary"}
            onClick={submit}
          />
        }
      />
    </>
  );
}

function Chips({ id, choices, readOnly }: { id: string; choices: Choices; readOnly?: boolean }) {
  const update = useAction("sessions.update");
  function onChange({ mode, model = "", effort = "" }: Choices, field: keyof Choices) {
    if (field === "mode") update.mutate({ id, mode });
    else if (field === "effort") update.mutate({ id, effort });
    else update.mutate({ id, model, ...(effort !== (choices.effort ?? "") && { effort }) });
  }
  return (
    <ChoiceChips
      sameProvider
      value={choices}
      only={readOnly ? ["model", "effort"] : ["model", "effort", "mode"]}
      onChange={onChange}
    />
  );
}
