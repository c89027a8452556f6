import { ChartColumn, FlaskConical } from "lucide-react";
import { useState } from "react";
import type { Trigger } from "@/api";
import { Menu, MenuItem, MenuSeparator } from "@/ui/Menu";
import { onDemand } from "@/ui/onDemand";
import type { TriggerAction } from "./actions";

const ActivityDialog = onDemand(async () => (await import("@/features/activity/Activity")).ActivityDialog);
const TestDialog = onDemand(async () => (await import("@/features/macro/dialogs")).TestDialog);

/** A trigger's actions, with the dialogs that only look at it before the one that deletes. */
export function TriggerMenu({ trigger, actions }: { trigger: Trigger; actions: TriggerAction[] }) {
  const [dialog, setDialog] = useState<"test" | "activity">();
  const close = () => setDialog(undefined);
  const item = ({ label, icon, danger, run }: TriggerAction) => (
    <MenuItem key={label} icon={icon} danger={danger} onClick={run}>
      {label}
    </MenuItem>
  );
  return (
    <>
      <Menu label={`More for ${trigger.name}`} className="-ml-1">
        {actions.filter(({ danger }) => !danger).map(item)}
        {trigger.steps && item({ label: "Test run", icon: FlaskConical, run: () => setDialog("test") })}
        {item({ label: "Activity", icon: ChartColumn, run: () => setDialog("activity") })}
        <MenuSeparator />
        {actions.filter(({ danger }) => danger).map(item)}
      </Menu>
      {dialog === "test" && <TestDialog macro={trigger} onClose={close} />}
      {dialog === "activity" && <ActivityDialog trigger={trigger} onClose={close} />}
    </>
  );
}
