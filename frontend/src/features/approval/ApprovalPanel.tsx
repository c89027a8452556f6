import { useQuery } from "@tanstack/react-query";
import { ShieldCheck } from "lucide-react";
import { useState } from "react";
import {
  type ApprovalFile,
  type ApprovalItemKind,
  opQuery,
  type ReviewContent,
  type Reviewed,
  useAction,
  useOp,
} from "@/api";
import { Button } from "@/ui/Button";
import { Chevron } from "@/ui/Chevron";
import { FieldError } from "@/ui/Field";
import { bytes } from "@/ui/format";
import { Pill } from "@/ui/Pill";
import { Loaded, Notice } from "@/ui/States";
import { LongText } from "@/ui/text/LongText";
import { Revealed } from "@/ui/text/Revealed";

const groups = {
  agent: {
    title: "Agent settings",
    when: "They run on this computer, as you, from the next time that Claude starts here.",
  },
  hooks: { title: "Git hooks", when: "They run on this computer, as you, when Switchboard commits or pushes." },
};

const kinds: Record<ApprovalItemKind, string> = {
  hook: "Hook",
  server: "MCP server",
  env: "Variable",
  helper: "Helper",
  allow: "Runs without asking",
  setting: "Setting",
  "git-hook": "Git hook",
};

/** What a session's workspace, or else a project's folder, would run, to approve or revoke. */
export function ApprovalPanel({ project, session }: ReviewContent) {
  const checkout = session ? { session } : { project };
  // The content can hold secrets, and changes without the feed knowing.
  const review = useQuery({ ...opQuery("approvals.review", checkout), gcTime: 0 });
  const owner = useOp("sessions.get", { id: session ?? "" }, { enabled: !project }).data?.projectId;
  return (
    <Loaded query={review}>
      {(reviewed) => {
        const found = reviewed.filter(({ digest }) => digest);
        if (found.length === 0) {
          return (
            <Notice tone="neutral" icon={ShieldCheck}>
              This repository has no agent settings or git hooks, so there is nothing to approve.
            </Notice>
          );
        }
        return (
          <div className="flex flex-col gap-3">
            {found.map((group) => (
              <Group
                key={group.name}
                group={group}
                checkout={checkout}
                project={project ?? owner ?? ""}
                onStale={review.refetch}
              />
            ))}
          </div>
        );
      }}
    </Loaded>
  );
}

interface GroupProps {
  group: Reviewed;
  checkout: ReviewContent;
  project: string;
  onStale: () => void;
}

function Group({
  group: { name, digest, items, files, incomplete, approved },
  checkout,
  project,
  onStale,
}: GroupProps) {
  const approve = useAction("approvals.approve", { onError: () => onStale() });
  const revoke = useAction("approvals.revoke");
  const { title, when } = groups[name];
  return (
    <section aria-label={title} className="card">
      <div className="px-4 py-3">
        <div className="flex items-center gap-2">
          <h3 className="font-semibold">{title}</h3>
          <Pill tone={approved ? "green" : "amber"}>{approved ? "Approved" : "Not approved"}</Pill>
        </div>
        <p className="mt-0.5 text-muted text-sm">{when} Any change to these files needs a new approval.</p>
      </div>
      <ul className="flex flex-col gap-2.5 border-t px-4 py-3 empty:hidden">
        {items.map((item, index) => (
          <li key={index}>
            <p className="wrap-anywhere mb-1 flex flex-wrap gap-x-2 text-sm">
              <span className="font-medium">{kinds[item.kind]}</span>
              <span className="flex-1">
                <Revealed text={item.name} />
              </span>
              <span className="text-muted">
                <Revealed text={item.file} />
              </span>
            </p>
            <LongText exact label={kinds[item.kind]} text={item.value} />
          </li>
        ))}
      </ul>
      <ul aria-label="Files" className="border-t px-4 py-2">
        {files.map((file) => (
          <FileFold key={file.path} file={file} />
        ))}
      </ul>
      <div className="flex flex-col gap-2 border-t px-4 py-2.5">
        {incomplete && (
          <Notice>These scripts name more scripts than are listed here. Read those before you approve.</Notice>
        )}
        <FieldError error={approve.error?.message} />
        <div className="flex items-center justify-between gap-3">
          <p title={digest} className="text-muted text-sm">
            Digest <code className="mono">{digest.slice(0, 12)}</code>
          </p>
          {approved ? (
            <Button key="revoke" busy={revoke.isPending} onClick={() => revoke.mutate({ project, group: name })}>
              Revoke
            </Button>
          ) : (
            <Button
              key={digest}
              variant="primary"
              busy={approve.isPending}
              onClick={() => approve.mutate({ ...checkout, group: name, digest })}
            >
              Approve
            </Button>
          )}
        </div>
      </div>
    </section>
  );
}

function FileFold({ file: { path, content, truncated, bytes: size } }: { file: ApprovalFile }) {
  const [open, setOpen] = useState(false);
  return (
    <li>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex min-h-6 w-full items-center gap-2 rounded text-left"
      >
        <Chevron open={open} />
        <span className="mono wrap-anywhere flex-1">
          <Revealed text={path} />
        </span>
        <span className="whitespace-nowrap text-muted text-sm">
          {bytes(size)}
          {truncated && (
            <span className="text-amber"> · {content ? "only its start can be shown" : "cannot be shown"}</span>
          )}
        </span>
      </button>
      {open && content && <LongText exact label={path} text={content} className="my-1" />}
    </li>
  );
}
