const mostLines = 40;
const mostCharacters = 4000;

/** Cuts text into pieces that are each quick to lay out, at line ends where it can. Joined, they are the text. */
export function pieces(text: string): string[] {
  const found: string[] = [];
  for (let start = 0; start < text.length; ) {
    let piece = text.slice(start, start + mostCharacters);
    let end = 0;
    let lines = 0;
    for (let at = piece.indexOf("\n"); at >= 0 && lines < mostLines; at = piece.indexOf("\n", end)) {
      end = at + 1;
      lines++;
    }
    if (lines === mostLines || start + piece.length < text.length) {
      piece = end > 0 ? piece.slice(0, end) : piece.replace(/[\ud800-\udbff]$/, "");
    }
    found.push(piece);
    start += piece.length;
  }
  return found;
}

/** Counts lines. A final line break starts no new one. */
export function countLines(text: string): number {
  let lines = text === "" || text.endsWith("\n") ? 0 : 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}
