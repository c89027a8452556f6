import { useState } from "react";
import { useAction } from "@/api";
import { Confirm } from "@/ui/Confirm";
import { Segmented } from "@/ui/Segmented";
import { toast } from "@/ui/toast";

const ages = [
  { value: "30", label: "30+ days ago" },
  { value: "7", label: "7+ days ago" },
  { value: "1", label: "1+ day ago" },
  { value: "0", label: "At any time" },
];

export function CleanUpDialog({ project, onClose }: { project: string; onClose: () => void }) {
  const [days, setDays] = useState("7");
  const clean = useAction("worktrees.clean", {
    onSuccess({ message }) {
      toast.say(message);
      onClose();
    },
  });
  return (
    <Confirm
      title="Clean up worktrees"
      action="Clean up"
      busy={clean.isPending}
      onConfirm={() => clean.mutate({ project, days: Number(days) })}
      onClose={onClose}
    >
      <p className="mb-2 text-text">Remove the worktrees of sessions that ended:</p>
      <Segmented label="Ended" value={days} options={ages} onChange={setDays} />
      <p className="mt-3 text-sm">Unsaved work is kept, and you can restore each one from Removed.</p>
    </Confirm>
  );
}
