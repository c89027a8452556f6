import { RefreshCw } from "lucide-react";
import { useEffect, useMemo } from "react";
import type { Fault, Out } from "@/api";
import { IconButton } from "@/ui/Button";
import { Pill } from "@/ui/Pill";
import { SelectChip } from "@/ui/SelectChip";
import { Sentence } from "@/ui/Sentence";
import { Loading, Notice } from "@/ui/States";
import { JsonTree } from "./JsonTree";
import { type Json, type Path, parseJson } from "./paths";

interface ResourcePreviewProps {
  query: { data?: Out<"servers.preview">; error: Fault | null; refetch: () => unknown };
  pattern: boolean;
  /** Picks which of a pattern's matches is shown. */
  onShow: (uri: string) => void;
  onPick?: (path: Path, value: Json) => void;
}

const rereadMs = 15_000;
const longestText = 20_000;

/** What a resource holds now: a tree for JSON, and otherwise its text. */
export function ResourcePreview({ query: { data, error, refetch }, pattern, onShow, onPick }: ResourcePreviewProps) {
  const text = data?.text ?? "";
  const json = useMemo(() => parseJson(text), [text]);
  // The feed can only tell of what a server pushes, and only while the connection is in use.
  useEffect(() => {
    const timer = setInterval(() => document.hidden || refetch(), rereadMs);
    return () => clearInterval(timer);
  }, [refetch]);

  const problem = error?.message ?? data?.unreadable;
  if (!data && !problem) return <Loading label="Reading…" />;
  const tree = typeof json === "object" && json !== null && Object.keys(json).length > 0;
  const matches = error ? [] : (data?.matches ?? []);
  return (
    <section aria-label="Preview" className="rounded-control border">
      <div className="flex h-8 items-center gap-2 border-b pr-1 pl-2.5 text-muted text-sm">
        {pattern && data && matches.length > 0 ? (
          <>
            <span className="shrink-0">{matches.length === 1 ? "1 match" : `${matches.length} matches`}</span>
            <span className="text-text">
              <SelectChip
                label="Showing"
                value={data.uri}
                options={matches.map((uri) => ({ value: uri, label: uri }))}
                onChange={onShow}
              />
            </span>
          </>
        ) : (
          <span className="shrink-0">What it holds now</span>
        )}
        <span className="min-w-0 flex-1 truncate text-right">
          {!problem && (tree && onPick ? "Click a key to use it" : data?.mime)}
        </span>
        {!problem && data?.uri && (
          <Pill tone={data.pushed ? "green" : "neutral"}>{data.pushed ? "Push" : "Polling"}</Pill>
        )}
        <IconButton icon={RefreshCw} label="Read again" onClick={() => refetch()} />
      </div>
      {problem ? (
        <Notice className="m-1.5">
          <Sentence text={problem} />
        </Notice>
      ) : matches.length === 0 ? (
        <p className="p-2.5 text-muted text-sm">
          Nothing that the server lists matches yet. To watch one that it does not list, such as a template’s, put a
          value in place of each *. A * stops at a slash, and ** does not.
        </p>
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit gives the focus to no scrolling box by itself
        <div tabIndex={0} className="mono -outline-offset-2 max-h-48 overflow-y-auto p-1.5 text-sm">
          {tree ? (
            <JsonTree value={json} onPick={onPick} />
          ) : (
            <p className="wrap-anywhere whitespace-pre-wrap px-1">
              {text.slice(0, longestText) || <span className="text-muted">It is empty.</span>}
              {text.length > longestText && <span className="text-muted">{"\n"}The rest is not shown.</span>}
            </p>
          )}
        </div>
      )}
    </section>
  );
}
