import type { ReactNode } from "react";
import { Button } from "./Button";
import { Dialog } from "./Dialog";

interface ConfirmProps {
  open?: boolean;
  title: string;
  /** The verb on the button that goes ahead. */
  action: string;
  danger?: boolean;
  busy?: boolean;
  /** A third way out, between Cancel and the action. */
  extra?: ReactNode;
  onConfirm: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** Asks before something that is hard to take back. The focus starts on Cancel. */
export function Confirm({ action, danger, busy, extra, onConfirm, children, ...dialog }: ConfirmProps) {
  return (
    <Dialog
      {...dialog}
      role="alertdialog"
      width={440}
      footer={
        <>
          <Button onClick={dialog.onClose}>Cancel</Button>
          {extra}
          <Button variant={danger ? "danger" : "primary"} busy={busy} onClick={onConfirm}>
            {action}
          </Button>
        </>
      }
    >
      <div className="wrap-anywhere text-muted">{children}</div>
    </Dialog>
  );
}

/** Asks before an editor is left with changes in it. */
export function ConfirmDiscard({
  noun,
  ...rest
}: { noun: string } & Pick<ConfirmProps, "open" | "onConfirm" | "onClose">) {
  return (
    <Confirm {...rest} danger title="Discard your changes?" action="Discard">
      This {noun} has changes that are not saved.
    </Confirm>
  );
}
