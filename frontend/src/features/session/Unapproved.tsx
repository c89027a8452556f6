import { ShieldAlert } from "lucide-react";
import { useState } from "react";
import type { SessionDetail } from "@/api";
import { ApprovalPanel } from "@/features/approval/ApprovalPanel";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Notice } from "@/ui/States";
import { agentName } from "./agentName";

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
          {agentName(session.choices).opening} started without this repository’s agent settings.
        </Notice>
      )}
      {reviewing && <ReviewDialog session={session} onClose={() => setReviewing(false)} />}
    </>
  );
}

/** The agent settings and git hooks of a session's workspace, to approve or revoke. */
export function ReviewDialog({ session, onClose }: { session: SessionDetail; onClose: () => void }) {
  return (
    <Dialog title="What this repository would run" width={720} onClose={onClose}>
      <ApprovalPanel project={session.projectId} session={session.id} />
    </Dialog>
  );
}
