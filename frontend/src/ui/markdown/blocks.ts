const fenceLine = /^\s*(?:(?:[-+*]|\d+[.)])\s+)?(`{3,}(?=[^`]*$)|~{3,})(.*)/;
const continuation = /^(\s|[-+*]\s|\d+[.)]\s)/;
const definition = /^ {0,3}\[[^\]\n]{1,200}\]:/;

/**
 * Cuts Markdown where each part reads the same alone as in the whole, so that text which grows is parsed
 * again only from its last cut. Text with link definitions stays whole, as they reach across it.
 */
export function blocks(markdown: string): string[] {
  const found: string[] = [];
  let block = "";
  let fence = "";
  let afterBlank = false;
  for (const line of markdown.match(/[^\n]*\n|[^\n]+/g) ?? []) {
    if (!fence && definition.test(line)) return [markdown];
    if (!fence && afterBlank && !continuation.test(line)) {
      found.push(block);
      block = "";
    }
    block += line;
    afterBlank = line.trim() === "";
    const [, marks = "", rest = ""] = fenceLine.exec(line) ?? [];
    if (!fence) fence = marks;
    else if (marks.startsWith(fence) && rest.trim() === "") fence = "";
  }
  return block ? [...found, block] : found;
}
