import { Clock } from "lucide-react";
import type { Message } from "@/api";
import { Chevron } from "@/ui/Chevron";
import { cx } from "@/ui/cx";
import { FieldError } from "@/ui/Field";
import { LongText } from "@/ui/text/LongText";
import { Thumbnail } from "../Thumbnail";
import { useFold } from "./folds";
import { useWhole } from "./whole";

const longPrompt = 3000;

/** A prompt, a follow-up or an answer, with the event's text and the pictures that went with it. */
export function UserRow({ message }: { message: Message }) {
  const [open, toggle] = useFold(message.seq, "context");
  const long = message.text.length > longPrompt;
  const { whole, error } = useWhole(message, open || long || Boolean(message.extra.images?.length));
  const { context, images = [] } = whole.extra;
  return (
    <div
      className={cx(
        "flex flex-col gap-1 rounded-card border bg-sunken px-3.5 py-2.5 dark:bg-raised",
        message.pending && "border-line-strong border-dashed",
      )}
    >
      {message.kind === "answer" && <p className="text-muted text-sm">You answered</p>}
      {long ? (
        <LongText label="Message" text={whole.text} />
      ) : (
        <p className="wrap-anywhere whitespace-pre-wrap">{whole.text}</p>
      )}
      {images.length > 0 && (
        <div className="flex flex-wrap gap-2 py-1">
          {images.map((image, index) => (
            <Thumbnail key={index} image={image} name={`Image ${index + 1}`} />
          ))}
        </div>
      )}
      {context && (
        <button
          type="button"
          aria-expanded={open}
          onClick={toggle}
          className="flex max-w-full items-center gap-1.25 self-start rounded text-muted text-sm/5 hover:text-text"
        >
          <Chevron open={open} />
          <span className="truncate">Context: {context.summary}</span>
        </button>
      )}
      {context && open && !error && (
        <LongText label="Context" text={whole.clipped ? "Loading…" : context.text} className="border" />
      )}
      <FieldError error={error?.message} />
      {message.pending && (
        <p className="flex items-center gap-1.5 text-muted text-sm">
          <Clock size={12} />
          Waiting for the agent to read it
        </p>
      )}
    </div>
  );
}
