import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { call, type SectionName, toFault } from "@/api";
import { FormDialog } from "@/ui/FormDialog";
import { toast } from "@/ui/toast";
import { saveFile } from "./files";
import { SectionPicker, sectionLabels } from "./SectionPicker";

const all = Object.keys(sectionLabels) as SectionName[];

export function ExportDialog({ onClose }: { onClose: () => void }) {
  const [sections, setSections] = useState(all);
  const save = useMutation({
    async mutationFn() {
      const { text, hidden } = await call("backup.export", { sections });
      const where = await saveFile(text);
      if (!where) return;
      toast.say(
        `Exported to ${where}.${hidden.length > 0 ? ` Credentials were left out of ${hidden.join(", ")}.` : ""}`,
      );
      onClose();
    },
  });
  const action = { isPending: save.isPending, error: save.error && toFault(save.error) };
  return (
    <FormDialog
      title="Export settings"
      verb="Export"
      action={action}
      incomplete={sections.length === 0}
      onClose={onClose}
      onSubmit={() => save.mutate()}
    >
      <p className="text-muted">
        Projects take their defaults and commands along, and Triggers includes schedules. Sessions, approvals, logins
        and servers’ secrets stay on this computer.
      </p>
      <SectionPicker among={all} value={sections} onChange={setSections} />
    </FormDialog>
  );
}
