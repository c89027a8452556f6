import { ImagePlus, X } from "lucide-react";
import {
  type ClipboardEvent,
  type KeyboardEventHandler,
  type ReactNode,
  type RefObject,
  useEffect,
  useRef,
} from "react";
import { IconButton } from "@/ui/Button";
import { cx } from "@/ui/cx";
import { toast } from "@/ui/toast";
import { Thumbnail } from "../Thumbnail";
import type { Draft } from "./draft";
import { clipboardImages, imageTypes, readImage } from "./images";

interface PromptBoxProps {
  field: RefObject<HTMLTextAreaElement | null>;
  label: string;
  /** The label, unless given. */
  placeholder?: string;
  textOnly?: boolean;
  draft: Draft;
  onChange: (change: Partial<Draft>) => void;
  onKeyDown?: KeyboardEventHandler;
  tall?: boolean;
  chips: ReactNode;
  action?: ReactNode;
}

/** The box in which a message is written. It grows with its text and takes pasted, dropped or picked pictures. */
export function PromptBox(props: PromptBoxProps) {
  const { field, label, placeholder = label, textOnly, draft, onChange, onKeyDown, tall, chips, action } = props;
  const picker = useRef<HTMLInputElement>(null);
  useEffect(() => {
    field.current?.focus();
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
  }, [field]);

  function attach(files: ArrayLike<File> | null): boolean {
    if (!files?.length) return false;
    Promise.all(Array.from(files, readImage)).then(
      (added) => onChange({ images: [...draft.images, ...added] }),
      toast.fault,
    );
    return true;
  }

  function onPaste(event: ClipboardEvent) {
    const { types, files } = event.clipboardData;
    // A copy from a spreadsheet or a document holds a picture of its text as well.
    if (types.includes("text/rtf")) return;
    if (attach(files)) event.preventDefault();
    // WebKitGTK leaves pictures out of the event.
    else if (!types.includes("text/plain")) clipboardImages().then(attach, toast.fault);
  }

  const text = "wrap-anywhere whitespace-pre-wrap px-3 pt-2.5 pb-1";
  return (
    <div className="card has-[textarea:focus]:border-violet/60">
      {draft.images.length > 0 && (
        <ul aria-label="Images" className="flex flex-wrap gap-2 px-3 pt-3">
          {draft.images.map((image, index) => (
            <li key={index} className="flex items-start">
              <Thumbnail image={image} name={`Image ${index + 1}`} />
              <IconButton
                icon={X}
                label={`Remove image ${index + 1}`}
                onClick={() => onChange({ images: draft.images.toSpliced(index, 1) })}
              />
            </li>
          ))}
        </ul>
      )}
      <div className="relative">
        {/* WebKitGTK has no field-sizing, so a hidden copy of the text gives the field its height. */}
        <div aria-hidden className={cx(text, "invisible max-h-[36vh] overflow-hidden", tall ? "min-h-32" : "min-h-10")}>
          {`${draft.text.slice(0, 4000)} `}
        </div>
        <textarea
          ref={field}
          aria-label={label}
          placeholder={placeholder}
          value={draft.text}
          onChange={(event) => onChange({ text: event.target.value })}
          onKeyDown={onKeyDown}
          onPaste={onPaste}
          onDrop={(event) => attach(event.dataTransfer.files)}
          className={cx(text, "absolute inset-0 size-full resize-none outline-none")}
        />
      </div>
      <div className="flex items-end gap-1.5 px-3 pt-1.5 pb-2.5">
        <div className="flex min-w-0 flex-1 flex-wrap gap-1.5">{chips}</div>
        <input
          ref={picker}
          type="file"
          hidden
          multiple
          accept={imageTypes.join()}
          onChange={({ target }) => {
            attach(target.files);
            target.value = "";
          }}
        />
        {!textOnly && <IconButton icon={ImagePlus} label="Add images" onClick={() => picker.current?.click()} />}
        {action}
      </div>
    </div>
  );
}
