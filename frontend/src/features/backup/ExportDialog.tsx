import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { call, type SectionName, toFault } from "@/api";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { FieldError } from "@/ui/Field";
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
  const submit = () => sections.length > 0 && !save.isPending && save.mutate();
  return (
    <Dialog
      title="Export settings"
      onClose={onClose}
      onSubmit={submit}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" disabled={sections.length === 0} busy={save.isPending} onClick={submit}>
            Export
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-3.5">
        <p className="text-muted">
          Projects take their defaults and commands along, and Triggers includes schedules. Sessions, approvals, logins
          and servers’ secrets stay on this computer.
        </p>
        <SectionPicker among={all} value={sections} onChange={setSections} />
        <FieldError error={save.error ? toFault(save.error).message : undefined} />
      </div>
    </Dialog>
  );
}
