import { type ComponentProps, type ReactNode, useId } from "react";
import type { Fault } from "@/api";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { FieldError } from "./Field";
import { reveal } from "./reveal";

interface FormDialogProps extends Pick<ComponentProps<typeof Dialog>, "title" | "width" | "initialFocus" | "onClose"> {
  /** The word on the button that goes ahead. */
  verb: string;
  action: { isPending: boolean; error: Fault | null };
  /** The fields whose faults the children show. Any other fault is shown under them. */
  placed?: string[];
  incomplete?: boolean;
  /** Cannot be closed while the action runs, because a failure would have nowhere to show. */
  seesItThrough?: boolean;
  onSubmit: () => void;
  children: ReactNode;
}

/** A dialog of fields. Return in an input, Cmd-Return and its button each run the action, one at a time. */
export function FormDialog(props: FormDialogProps) {
  const { verb, action, placed = [], incomplete, seesItThrough, onSubmit, onClose, children, ...dialog } = props;
  const { isPending, error } = action;
  const form = useId();
  const held = seesItThrough && isPending;
  function submit() {
    if (!incomplete && !isPending) onSubmit();
  }
  const footer = (
    <>
      <Button disabled={held} onClick={onClose}>
        Cancel
      </Button>
      <Button type="submit" form={form} variant="primary" keys="mod+enter" disabled={incomplete} busy={isPending}>
        {verb}
      </Button>
    </>
  );
  return (
    <Dialog {...dialog} sticky footer={footer} onSubmit={submit} onClose={() => held || onClose()}>
      <form
        id={form}
        noValidate
        className="flex flex-col gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          // It may be open over the trigger editor, whose form would hear this too.
          event.stopPropagation();
          submit();
        }}
      >
        {children}
        {error && !placed.includes(error.field ?? "") && (
          <div key={error.message} ref={reveal} className="scroll-mb-5 whitespace-pre-wrap">
            <FieldError error={error.message} />
          </div>
        )}
      </form>
    </Dialog>
  );
}
