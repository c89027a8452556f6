import { useOp } from "@/api";
import { Button } from "@/ui/Button";
import { Pill } from "@/ui/Pill";
import { Sentence } from "@/ui/Sentence";
import { Loading, Notice } from "@/ui/States";
import { patternOf } from "./paths";

interface ResourceListProps {
  server: string;
  /** What is in the address box. It narrows the list, and hides it once it is a pattern or one of the addresses. */
  typed: string;
  patterns?: boolean;
  onPick: (address: string) => void;
}

const most = 100;

/** A server's resources and templates, with their type. */
export function ResourceList({ server, typed, patterns, onPick }: ResourceListProps) {
  const { data, error, refetch } = useOp("servers.resources", { server }, { staleTime: 0 });
  const sought = typed.trim().toLowerCase();
  if (error && !sought) {
    const again = (
      <Button size="sm" onClick={() => refetch()}>
        Try again
      </Button>
    );
    return (
      <Notice action={again}>
        <Sentence text={error.message} />
      </Notice>
    );
  }
  if (!data) return sought ? null : <Loading label={`Connecting to ${server}…`} />;
  if (data.length === 0) return <p className="text-muted text-sm">{server} lists no resources. Type an address.</p>;
  const fitting = data.filter(({ uri, name }) => `${uri} ${name}`.toLowerCase().includes(sought));
  if (fitting.length === 0 || fitting.some(({ uri }) => uri === typed.trim())) return null;
  const templates = fitting.filter(({ template }) => template);
  const shown = [...fitting.filter(({ template }) => !template).slice(0, most), ...templates.slice(0, most)];
  return (
    <ul aria-label={`Resources of ${server}`} className="max-h-47 overflow-y-auto rounded-control border p-1">
      {shown.map(({ uri, name, description, mime, template }) => (
        <li key={uri}>
          <button
            type="button"
            title={description}
            className="-outline-offset-2 flex h-7 w-full items-center gap-2 rounded-md px-1.5 text-left hover:bg-selected"
            onClick={(event) => {
              // The list is about to go, and the focus with it.
              event.currentTarget.closest("div")?.querySelector("input")?.focus();
              onPick(template && patterns ? patternOf(uri) : uri);
            }}
          >
            <span className="mono truncate">{uri}</span>
            <span className="min-w-0 flex-1 truncate text-muted text-sm">{name !== uri && name}</span>
            {template && <Pill>Template</Pill>}
            <span className="max-w-40 shrink-0 truncate text-muted text-sm">{mime}</span>
          </button>
        </li>
      ))}
      {fitting.length > shown.length && (
        <li className="px-1.5 py-1 text-muted text-sm">
          {fitting.length - shown.length} more. Type to narrow the list.
        </li>
      )}
    </ul>
  );
}
