import MarkdownIt, { type Token } from "markdown-it";

/** A piece of Markdown, and what is inside it. */
export interface Piece {
  token: Token;
  inside: Piece[];
  /** Whether a list item's task is done, if it is one. */
  done?: boolean;
}

const mostPieces = 8000;
const deepest = 40;

// The parser drops what is nested deeper than its limit, so ours is lower.
const parser = MarkdownIt({ linkify: true, maxNesting: deepest + 8 });
// README.md is a file, and git@github.com no mailbox.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
// Decoded, an address could pass for another.
parser.normalizeLinkText = (address) => address;
// ExternalLink decides which addresses open.
parser.validateLink = () => true;

/** Reads CommonMark with tables and task lists, and no HTML. It gives nothing for what is too large or deep to draw. */
export function parse(source: string): Piece[] | undefined {
  const tokens = parser
    .parse(source, {})
    .flatMap((token) => (token.type === "inline" ? (token.children ?? []) : token));
  if (tokens.length > mostPieces) return undefined;
  const top: Piece[] = [];
  const open: Piece[] = [];
  for (const token of tokens) {
    if (token.nesting < 0) {
      markTask(open.pop());
      continue;
    }
    const piece = { token, inside: [] };
    (open.at(-1)?.inside ?? top).push(piece);
    if (token.nesting > 0 && open.push(piece) > deepest) return undefined;
  }
  return top;
}

function markTask(item?: Piece) {
  if (item?.token.tag !== "li" || item.inside[0]?.token.tag !== "p") return;
  const first = item.inside[0].inside[0]?.token;
  if (first?.type !== "text" || !/^\[[ xX]\] /.test(first.content)) return;
  item.done = first.content[1] !== " ";
  first.content = first.content.slice(3);
}
