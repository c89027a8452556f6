import { useQuery } from "@tanstack/react-query";
import { memo, useMemo, useState } from "react";
import { VList } from "virtua";
import { type FileChange, opQuery, type SessionChanges } from "@/api";
import { Chevron } from "@/ui/Chevron";
import { Diff, Tally } from "@/ui/diff/Diff";
import { patchLines } from "@/ui/diff/lines";
import { Loaded } from "@/ui/States";
import { Revealed } from "@/ui/text/Revealed";

// Every open file costs a run of git each time that the workspace changes.
const fewFiles = 6;
const fewLines = 400;

const statusWords = { added: "new", modified: "", deleted: "deleted", renamed: "renamed" };

/** The changed files. A diff is read only while its file is open and in view. */
export const FileList = memo(function FileList({
  id,
  changes: { files, fileCount },
}: {
  id: string;
  changes: SessionChanges;
}) {
  const [chosen, setChosen] = useState<ReadonlyMap<string, boolean>>(new Map());
  return (
    <>
      <VList data={files} className="min-h-0 flex-1">
        {(file) => {
          const small = files.length <= fewFiles && file.added + file.removed <= fewLines && file.status !== "deleted";
          const open = chosen.get(file.path) ?? small;
          const folder = file.path.slice(0, file.path.lastIndexOf("/") + 1);
          return (
            <div key={file.path} className="border-b">
              <button
                type="button"
                aria-expanded={open}
                title={file.path}
                onClick={() => setChosen(new Map(chosen).set(file.path, !open))}
                className="-outline-offset-2 sticky top-0 z-1 flex h-8.5 w-full items-center gap-2 bg-sidebar px-3 hover:bg-selected"
              >
                <Chevron open={open} />
                <span className="mono flex min-w-0 flex-1">
                  <span className="truncate">
                    <Revealed text={folder} />
                  </span>
                  <span className="max-w-[85%] shrink-0 truncate">
                    <Revealed text={file.path.slice(folder.length)} />
                  </span>
                </span>
                <span className="text-muted text-sm">{statusWords[file.status]}</span>
                <Tally added={file.added} removed={file.removed} />
              </button>
              {open && file.oldPath && <Remark text={`Was ${file.oldPath}`} />}
              {open &&
                (file.binary ? (
                  <Remark text="A binary or very large file, which is not shown." />
                ) : (
                  <Patch id={id} file={file} />
                ))}
            </div>
          );
        }}
      </VList>
      {fileCount > files.length && <Remark text={`These are the first ${files.length} of ${fileCount} files.`} />}
    </>
  );
});

function Patch({ id, file: { path, oldPath } }: { id: string; file: FileChange }) {
  const query = useQuery({ ...opQuery("changes.patch", { id, path, oldPath }), gcTime: 0 });
  const text = query.data?.text ?? "";
  const lines = useMemo(() => patchLines(text), [text]);
  return (
    <Loaded query={query}>
      {({ truncated }) => (
        <>
          {lines.length > 0 && <Diff label={`Diff of ${path}`} lines={lines} />}
          {truncated ? (
            <Remark text="The diff is cut at 1 MB. Open the file in your editor for the rest." />
          ) : (
            lines.length === 0 && <Remark text="No lines changed." />
          )}
        </>
      )}
    </Loaded>
  );
}

function Remark({ text }: { text: string }) {
  return (
    <p className="wrap-anywhere px-3 py-2 text-muted text-sm">
      <Revealed text={text} />
    </p>
  );
}
