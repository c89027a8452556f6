import type { Hit } from "@/api";
import { Ago } from "@/ui/Ago";
import { StateDot, stateLine } from "@/ui/SessionState";

/** A session that a search found, with the typed words marked. */
export function HitRow({ session, snippet, project, words }: Hit & { project?: string; words: string[] }) {
  return (
    <>
      <span className="flex w-3.5 shrink-0 justify-center">
        <StateDot session={session} />
      </span>
      <span className="min-w-0 flex-1">
        <span className="block truncate font-medium">
          <Marked text={session.title} words={words} />
        </span>
        <span className="block truncate text-muted text-sm">
          {snippet ? <Marked text={snippet} words={words} /> : stateLine(session)}
        </span>
      </span>
      <span className="max-w-40 truncate text-muted text-sm">
        {session.archivedAt && "Archived · "}
        {project}
      </span>
      <Ago at={session.activeAt} className="text-muted text-sm" />
    </>
  );
}

function Marked({ text, words }: { text: string; words: string[] }) {
  const escaped = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  if (escaped.length === 0) return text;
  return text.split(new RegExp(`(${escaped.join("|")})`, "i")).map((part, index) =>
    index % 2 ? (
      <mark key={index} className="bg-transparent font-semibold text-text">
        {part}
      </mark>
    ) : (
      part
    ),
  );
}
