import { useMutation } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { call, type McpDefinition, type ServerDetail, type Variable } from "@/api";
import { Field, Input } from "@/ui/Field";
import { Fold } from "@/ui/Fold";
import { FormDialog } from "@/ui/FormDialog";
import { Segmented } from "@/ui/Segmented";
import { Sentence } from "@/ui/Sentence";
import { Switch } from "@/ui/Switch";
import { Variables } from "./Variables";
import { joinWords, splitWords } from "./words";

interface ServerDialogProps {
  /** The one to change. Without it, one is added. */
  server?: ServerDetail;
  onSaved?: (server: ServerDetail) => void;
  onClose: () => void;
}

const kinds = [
  { value: "program", label: "A program" },
  { value: "web", label: "A web address" },
] as const;

const filled = (list: Variable[]) => list.filter(({ name, value }) => name || value);

/** Adds or changes an MCP server. */
export function ServerDialog({ server, onSaved, onClose }: ServerDialogProps) {
  const first = useRef<HTMLInputElement>(null);
  const [kind, setKind] = useState<"program" | "web">(server?.url ? "web" : "program");
  const [line, setLine] = useState(joinWords(server?.command ?? []));
  const [draft, setDraft] = useState<McpDefinition>(server ?? { name: "", command: [], env: [], headers: [] });
  const set = (change: Partial<McpDefinition>) => setDraft({ ...draft, ...change });
  const web = kind === "web";
  const save = useMutation({
    mutationFn() {
      const { name, dir, url, sse, clientId, callbackPort } = draft;
      const env = filled(draft.env);
      const definition: McpDefinition = web
        ? { name, env, command: [], url, headers: filled(draft.headers), sse, clientId, callbackPort }
        : { name, env, command: splitWords(line), dir, headers: [] };
      return server ? call("servers.update", { id: server.id, definition }) : call("servers.add", definition);
    },
    onSuccess(saved) {
      // Its row shows how that went.
      if (saved.approved && saved.listeners === 0) call("servers.reconnect", { id: saved.id }).catch(() => {});
      onSaved?.(saved);
      onClose();
    },
  });
  const placed = [...(server ? [] : ["name"]), "command", "env", ...(web ? ["url", "headers"] : ["dir"])];
  const errorAt = (...fields: string[]) => (fields.includes(save.error?.field ?? "") ? save.error?.message : undefined);

  return (
    <FormDialog
      title={server ? `Edit ${server.name}` : "Add an MCP server"}
      verb={server ? "Save" : "Add server"}
      width={620}
      action={save}
      placed={placed}
      initialFocus={server ? undefined : first}
      onClose={onClose}
      onSubmit={() => save.mutate()}
    >
      {!server && (
        <Field label="Name" error={errorAt("name")}>
          <Input ref={first} value={draft.name} onChange={(event) => set({ name: event.target.value })} />
        </Field>
      )}
      <div>
        <Segmented label="Kind" value={kind} options={kinds} onChange={setKind} />
      </div>
      {web ? (
        <>
          <Field
            label="Address"
            hint="If it asks you to sign in, its row offers that."
            error={errorAt("url", "command")}
          >
            <Input
              className="mono"
              placeholder="https://example.com/mcp"
              value={draft.url ?? ""}
              onChange={(event) => set({ url: event.target.value })}
            />
          </Field>
          <Variables
            title="Headers"
            noun="header"
            value={draft.headers}
            saved={server?.headers}
            error={errorAt("headers")}
            onChange={(headers) => set({ headers })}
          />
        </>
      ) : (
        <>
          <Field label="Command" hint="It runs as you, without a shell." error={errorAt("command")}>
            <Input
              className="mono"
              placeholder="npx -y @modelcontextprotocol/server-memory"
              value={line}
              onChange={(event) => setLine(event.target.value)}
            />
          </Field>
          <Field label="Folder" error={errorAt("dir")}>
            <Input
              placeholder="Your home folder"
              value={draft.dir ?? ""}
              onChange={(event) => set({ dir: event.target.value })}
            />
          </Field>
        </>
      )}
      {(!web || draft.env.length > 0) && (
        <Variables
          title={web ? "Values for the address" : "Environment"}
          noun="variable"
          value={draft.env}
          saved={server?.env}
          error={errorAt("env")}
          onChange={(env) => set({ env })}
        />
      )}
      <p className="text-muted text-sm">
        <Sentence
          text={`Secrets, and values that look like one, go to the system’s keyring. Write \`\${NAME}\` to use one of your environment variables instead.`}
        />
      </p>
      {web && (
        <Fold summary="Less usual servers" open={Boolean(server?.sse || server?.clientId)}>
          <div className="mt-2.5 grid grid-cols-2 gap-3.5">
            <Field label="OAuth client ID" hint="If it does not register clients itself.">
              <Input value={draft.clientId ?? ""} onChange={(event) => set({ clientId: event.target.value })} />
            </Field>
            <Field label="Callback port" hint="As in http://127.0.0.1:PORT/callback">
              <Input
                type="number"
                value={draft.callbackPort || ""}
                onChange={(event) => set({ callbackPort: Math.trunc(Number(event.target.value)) })}
              />
            </Field>
            <Switch checked={Boolean(draft.sse)} onChange={(sse) => set({ sse })}>
              It speaks the older HTTP+SSE
            </Switch>
          </div>
        </Fold>
      )}
    </FormDialog>
  );
}
