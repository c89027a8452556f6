import type { LucideIcon } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { type Decision, type Scope, type SessionDetail, type SessionRequest, useAction } from "@/api";
import { Button } from "@/ui/Button";
import { FieldError, Textarea } from "@/ui/Field";
import { pressed, useShortcut } from "@/ui/shortcuts";

/** A press that comes sooner than this was meant for whatever was there before the card. */
const readingMs = 500;

export interface RequestProps {
  session: SessionDetail;
  request: SessionRequest;
  /** Opens the Changes panel. It is absent while that shows. */
  onShowChanges?: () => void;
}

interface CardProps extends RequestProps {
  icon: LucideIcon;
  title: string;
  /** The main button's word and what it answers. Without a decision, its keys go to what is `data-unanswered`. */
  accept: { label: string; decision?: Decision };
  /** The word for saying no, and what to ask for with it. Without a question, saying no takes one press. */
  refuse: { label: string; question?: string; required?: boolean };
  /** More buttons, beside the main one. */
  actions?: (answer: (decision: Decision, scope?: Scope) => void) => ReactNode;
  footnote?: ReactNode;
  children: ReactNode;
}

/** The frame of a request, with its keys. It answers only its own request, and only once it could have been read. */
export function Card({ session, request, icon: Icon, title, accept, refuse, actions, footnote, children }: CardProps) {
  const card = useRef<HTMLElement>(null);
  const buttons = useRef<HTMLFieldSetElement>(null);
  const [ready, setReady] = useState(false);
  const [reason, setReason] = useState<string>();
  const send = useAction("sessions.answer", { quiet: true });
  const open = ready && !send.isPending && !send.isSuccess;
  const refusing = reason !== undefined;

  useEffect(() => {
    const timer = setTimeout(() => setReady(true), readingMs);
    return () => clearTimeout(timer);
  }, []);

  function answer(decision: Decision | undefined, scope?: Scope) {
    if (open && decision) send.mutate({ session: session.id, request: request.id, decision, scope });
  }
  const agree = () => answer(accept.decision);
  const unsaid = refuse.required && !reason?.trim();
  const decline = () => answer(unsaid ? undefined : { allow: false, message: reason?.trim() });
  function goBack() {
    setReason(undefined);
    card.current?.focus();
  }

  useShortcut("mod+enter", ({ target }) => {
    const inside = target instanceof Node && card.current?.contains(target);
    // Many apps send a message with these keys, so they answer nothing while one is being written.
    if (!inside && (target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement) && target.value)
      return;
    if (!inside && !inView(buttons.current)) card.current?.scrollIntoView({ block: "end" });
    else if (refusing) decline();
    else if (accept.decision) agree();
    else card.current?.querySelector<HTMLElement>("[data-unanswered] input")?.focus();
  });
  useShortcut("escape", () => (refusing ? goBack() : setReason("")), open && Boolean(refuse.question));

  return (
    <section
      ref={card}
      aria-label={title}
      tabIndex={-1}
      className="scroll-mb-4 overflow-hidden rounded-card border border-amber bg-raised outline-none"
    >
      <h2 aria-live="polite" className="flex min-h-9 items-center gap-2 bg-amber-soft px-3.5 font-semibold text-amber">
        <Icon size={14} className="shrink-0" />
        <span className="wrap-anywhere flex-1">{title}</span>
        {session.requests.length > 1 && <span className="font-normal text-sm">1 of {session.requests.length}</span>}
      </h2>
      <div className="flex flex-col gap-3 px-3.5 py-3">
        {children}
        {refusing && (
          <Textarea
            autoFocus
            rows={2}
            aria-label={refuse.question}
            placeholder={refuse.question}
            value={reason}
            onChange={(event) => setReason(event.target.value)}
          />
        )}
        <fieldset
          ref={buttons}
          disabled={!open}
          onKeyDown={(event) => event.repeat && pressed(event, "enter") && event.preventDefault()}
          className="flex min-w-0 flex-wrap items-center gap-2 *:transition-opacity"
        >
          {refusing ? (
            <>
              <Button key="decline" variant="primary" keys="mod+enter" disabled={unsaid} onClick={decline}>
                {refuse.label}
              </Button>
              <Button key="back" variant="ghost" keys="escape" onClick={goBack}>
                Back
              </Button>
            </>
          ) : (
            <>
              <Button variant="primary" keys="mod+enter" disabled={!accept.decision} onClick={agree}>
                {accept.label}
              </Button>
              {actions?.(answer)}
              <Button
                variant="ghost"
                keys={refuse.question && "escape"}
                onClick={refuse.question ? () => setReason("") : decline}
              >
                {refuse.question ? `${refuse.label}…` : refuse.label}
              </Button>
            </>
          )}
        </fieldset>
        {!refusing && footnote}
        <FieldError error={send.error?.message} />
      </div>
    </section>
  );
}

/** Whether the middle of an element is on the screen with nothing over it. */
function inView(element: HTMLElement | null): boolean {
  if (!element) return false;
  const { x, y, width, height } = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}
