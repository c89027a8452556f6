import { History, X } from "lucide-react";
import { useOp } from "@/api";
import { buttonClass, IconButton } from "@/ui/Button";
import { count, dollars } from "@/ui/format";
import { Link } from "@/ui/router";
import { Notice } from "@/ui/States";
import { useReturn } from "./useReturn";

/** Greets a user who comes back to news, without taking them from where they were. */
export function Welcome({ className }: { className: string }) {
  const { news, dismiss } = useReturn();
  const away = useOp("app.away", {}, { enabled: news, staleTime: 0 }).data;
  if (!news || !away) return null;
  const facts = [
    away.started > 0 && `${count(away.started, "session")} started`,
    away.finished > 0 && `${away.finished} finished`,
    away.failed > 0 && `${away.failed} failed`,
    away.needsYou > 0 && `${away.needsYou} waiting for you`,
    away.macroRuns > 0 && count(away.macroRuns, "macro run"),
    away.jobs > 0 && count(away.jobs, "job"),
    away.costUsd > 0 && `about ${dollars(away.costUsd)}`,
  ];
  return (
    <Notice
      tone="violet"
      icon={History}
      className={className}
      action={
        <>
          <Link to={{ page: "away" }} onClick={dismiss} className={buttonClass("secondary", "sm")}>
            See what happened
          </Link>
          <IconButton icon={X} label="Dismiss" onClick={dismiss} />
        </>
      }
    >
      While you were away: {facts.filter(Boolean).join(", ")}.
    </Notice>
  );
}
