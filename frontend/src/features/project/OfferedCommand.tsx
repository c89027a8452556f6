import { type CommandName, type Project, queryClient, useAction } from "@/api";
import { Button } from "@/ui/Button";
import { Pill } from "@/ui/Pill";
import { Revealed } from "@/ui/text/Revealed";
import { toast } from "@/ui/toast";

/** A command that came from a file, as it would run, with the way to allow it. */
export function OfferedCommand({ project: { id, commands, inForce }, name }: { project: Project; name: CommandName }) {
  const approve = useAction("projects.approve", {
    onError(fault) {
      toast.fault(fault);
      void queryClient.invalidateQueries({ queryKey: ["projects.get", { id }] });
    },
  });
  const line = inForce.offered[name];
  if (!line) return null;
  const approved = inForce.commands[name] === line;
  return (
    <section aria-label={`The ${name} command from a file`} className="mx-4 mb-3 rounded-lg border">
      <div className="flex items-center gap-2 px-3 py-2">
        <Pill tone={approved ? "green" : "amber"}>{approved ? "Approved" : "Awaits approval"}</Pill>
        <p className="flex-1 text-muted text-sm">
          {inForce.detected[name] ? "Detected" : commands[name] ? "Imported" : "From .switchboard.json"}.{" "}
          {approved ? "Any change needs approval again." : "It does not run until you approve it."}
        </p>
        <Button
          size="sm"
          busy={approve.isPending}
          onClick={() => approve.mutate({ id, command: name, line, withdraw: approved })}
        >
          {approved ? "Withdraw" : "Approve"}
        </Button>
      </div>
      <pre className="mono wrap-anywhere whitespace-pre-wrap rounded-b-lg border-t bg-sunken px-3 py-2 text-sm">
        <Revealed text={line} />
      </pre>
    </section>
  );
}
