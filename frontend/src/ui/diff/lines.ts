import { diffArrays } from "diff";
import type { Edit } from "@/api";

/** One row of a diff. A gap stands for lines that are left out, and a note is git's own remark. */
export interface DiffLine {
  kind: "same" | "added" | "removed" | "gap" | "note";
  text: string;
  /** The line's number in the old file if it was removed, and otherwise in the new one. */
  number?: number;
}

const hunkHeader = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@ ?(.*)/;

function split(text: string): string[] {
  return text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
}

/** Numbers the lines of one file's patch from git, which may end in the middle of a hunk. */
export function patchLines(patch: string): DiffLine[] {
  const lines: DiffLine[] = [];
  let inHunk = false;
  let before = 0;
  let after = 0;
  for (const line of split(patch)) {
    const header = hunkHeader.exec(line);
    const text = line.slice(1);
    if (header) {
      if (lines.length > 0) lines.push({ kind: "gap", text: header[3] ?? "" });
      [inHunk, before, after] = [true, Number(header[1]), Number(header[2])];
    } else if (!inHunk || line.startsWith("diff ")) {
      inHunk = false;
      if (/^(old|new) mode /.test(line)) lines.push({ kind: "note", text: line });
    } else if (line.startsWith("+")) {
      lines.push({ kind: "added", text, number: after++ });
    } else if (line.startsWith("-")) {
      lines.push({ kind: "removed", text, number: before++ });
    } else if (line.startsWith("\\")) {
      lines.push({ kind: "note", text: text.trim() });
    } else {
      before++;
      lines.push({ kind: "same", text, number: after++ });
    }
  }
  return lines;
}

// Finding the shortest diff is quadratic. Past this many differences, all of the old is shown replaced.
const maxEditLength = 300;

/** Compares each edit's old and new text. An edit does not say where in its file it is, so no line has a number. */
export function editLines(edits: Edit[]): DiffLine[] {
  return edits.flatMap((edit, index) => {
    const [before, after] = [split(edit.old), split(edit.new)];
    const parts = diffArrays(before, after, { maxEditLength }) ?? [
      { value: before, added: false, removed: true },
      { value: after, added: true, removed: false },
    ];
    const lines = parts.flatMap(({ value, added, removed }) =>
      value.map((text): DiffLine => ({ kind: added ? "added" : removed ? "removed" : "same", text })),
    );
    return index > 0 ? [{ kind: "gap", text: "" } as const, ...lines] : lines;
  });
}

/** Counts the added and removed lines. */
export function tally(lines: DiffLine[]): { added: number; removed: number } {
  const count = (kind: DiffLine["kind"]) => lines.filter((line) => line.kind === kind).length;
  return { added: count("added"), removed: count("removed") };
}
