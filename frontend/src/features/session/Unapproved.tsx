import { ShieldAlert } from "lucide-react";
import { useState } from "react";
import type { SessionDetail } from "@/api";
import { ApprovalPanel } from "@/features/approval/ApprovalPanel";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Notice } from "@/ui/States";

/** Says that a session went without the repository's agent settings, and opens them for review. */
export function Unapproved({ session }: { session: SessionDetail }) {
  const [reviewing, setReviewing] = useState(false);
  return (
    <>
      {session.unapproved && (
        <Notice
          icon={ShieldAlert}
          action={
            <Button size="sm" onClick={() => setReviewing(true)}>
              Review…
            </Button>
          }
        >
          Claude started without this repository's agent settings.
        </Notice>
      )}
      {reviewing && (
        <Dialog title="What this repository would run" width={720} onClose={() => setReviewing(false)}>
          <ApprovalPanel project={session.projectId} session={session.id} />
        </Dialog>
      )}
    </>
  );
}
