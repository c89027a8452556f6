const fenceLine = /^\s*(?:(?:[-+*]|\d+[.)])\s+)?(`{3,}(?=[^`]*$)|~{3,})(.*)/;
const continuation = /^(\s|[-+*]\s|\d+[.)]\s)/;
const definition = /^ {0,3}\[[^\]\n]{1,200}\]:/;

/**
 * Cuts Markdown where each part reads the same alone as in the whole, so that text which grows is parsed
 * again only from its last cut. Text with link or footnote definitions stays whole, as they reach across it.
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

const mostMarks = 1500;
const deepNesting = /^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t])){24}/m;

/** Whether a block parses quickly. Matching brackets, emphasis and nested containers takes quadratic time. */
export function parsable(block: string): boolean {
  const prose = block.replace(/^```[^`\n]*\n[\s\S]*?(?:(?<=\n) {0,3}```|$)/, "");
  return prose.length < 16_000 && (prose.match(/[*_~[\]<|]/g)?.length ?? 0) < mostMarks && !deepNesting.test(prose);
}
