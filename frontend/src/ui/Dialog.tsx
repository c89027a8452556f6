import { Dialog as Base } from "@base-ui/react/dialog";
import { X } from "lucide-react";
import type { ComponentProps, KeyboardEvent, ReactNode } from "react";
import { IconButton } from "./Button";
import { cx } from "./cx";
import { pressed } from "./shortcuts";

interface FrameProps {
  open?: boolean;
  onClose: () => void;
  /** Runs on Cmd-Return. */
  onSubmit?: () => void;
  /** The name of a dialog that shows no title. */
  label?: string;
  width?: number;
  /** Ignores a click outside, which would lose what was typed. */
  sticky?: boolean;
  role?: "dialog" | "alertdialog";
  initialFocus?: ComponentProps<typeof Base.Popup>["initialFocus"];
  children: ReactNode;
}

/** A modal box with nothing in it. It hangs from the top, so that it stays put as its content grows. */
export function DialogFrame(props: FrameProps) {
  const { open = true, onClose, onSubmit, label, width = 480, sticky, role = "dialog", initialFocus, children } = props;
  function onKeyDownCapture(event: KeyboardEvent) {
    if (!onSubmit || !pressed(event, "mod+enter")) return;
    event.preventDefault();
    // React sends the keys of a dialog on top of this one through here first.
    if (!event.currentTarget.contains(event.target as Node)) return;
    event.stopPropagation();
    if (!event.repeat) onSubmit();
  }
  return (
    <Base.Root open={open} onOpenChange={(next) => next || onClose()} disablePointerDismissal={sticky}>
      <Base.Portal>
        <Base.Backdrop forceRender className="fixed inset-0 bg-[#14141f]/40 dark:bg-black/60" />
        <Base.Popup
          role={role}
          aria-label={label}
          initialFocus={initialFocus}
          onKeyDownCapture={onKeyDownCapture}
          style={{ width }}
          className={cx(
            "fixed inset-x-0 mx-auto flex max-w-[calc(100vw-32px)] flex-col overflow-hidden rounded-[14px] border bg-raised shadow-float outline-none",
            width > 700 ? "top-[7vh] max-h-[88vh]" : "top-[16vh] max-h-[76vh]",
          )}
        >
          {children}
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

export function DialogFooter({ children }: { children: ReactNode }) {
  return <div className="flex items-center justify-end gap-2 border-t bg-sidebar px-6 py-3">{children}</div>;
}

/** A modal box with a title, a body that scrolls and a row of buttons. */
export function Dialog({ title, footer, children, ...frame }: FrameProps & { title: string; footer?: ReactNode }) {
  return (
    <DialogFrame {...frame}>
      <Base.Title className="wrap-anywhere mt-4.5 line-clamp-2 shrink-0 pr-14 pl-6 font-semibold text-lg">
        {title}
      </Base.Title>
      <div className="min-h-0 overflow-y-auto px-6 pt-2.5 pb-5">{children}</div>
      {footer && <DialogFooter>{footer}</DialogFooter>}
      <IconButton icon={X} label="Close" onClick={frame.onClose} className="absolute top-5 right-5" />
    </DialogFrame>
  );
}
