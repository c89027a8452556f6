import fc from "fast-check";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test, vi } from "vitest";
import { Markdown } from "./Markdown";
import { parse } from "./parse";

// The client connects as it loads.
vi.mock("@/api", () => ({ desktop: undefined }));

/** The page's HTML without what only styles it. */
function html(text: string): string {
  return renderToStaticMarkup(createElement(Markdown, { text }))
    .replace(/<svg[^>]*aria-label="([^"]*)".*?<\/svg>/g, "($1)")
    .replace(/ (class|title|tabindex|draggable)="[^"]*"|^<div class="markdown">|<\/div>$/g, "");
}

test.each([
  ["# A *b* ~~c~~ `<d>` &amp; \\*", "<h1>A <em>b</em> <s>c</s> <code>&lt;d&gt;</code> &amp; *</h1>"],
  ["a\nb  \nc\n\n---", "<p>a\nb<br/>c</p><hr/>"],
  ["3. a\n4. b", '<ol start="3"><li>a</li><li>b</li></ol>'],
  ["- [x] a\n- [ ] b\n- `[ ] c`", "<ul><li>(Done) a</li><li>(To do) b</li><li><code>[ ] c</code></li></ul>"],
  ["|a|\n|-:|", '<table><thead><tr><th align="right">a</th></tr></thead></table>'],
  ["README.md, https://example.com/a.", '<p>README.md, <a href="https://example.com/a">https://example.com/a</a>.</p>'],
  ["<http://xn--80a.com/%41>", '<p><a href="http://xn--80a.com/%41">http://xn--80a.com/%41</a></p>'],
  ["[a](javascript:b) <b>c</b>", "<p><span>a</span> &lt;b&gt;c&lt;/b&gt;</p>"],
  ["![a](https://example.com/b.png)", '<p><a href="https://example.com/b.png">Image: a</a></p>'],
])("%j is drawn", (text, drawn) => {
  expect(html(text)).toBe(drawn);
});

test("what is too large or too deep is left as its source, unless it is code", () => {
  const indented = Array.from({ length: 60 }, (_, depth) => `${"  ".repeat(depth)}- a`).join("\n");
  for (const text of [
    `${"> ".repeat(100)}deep`,
    indented,
    `${"*a ".repeat(99)}b${" a*".repeat(99)}`,
    "- a\n".repeat(7000),
  ]) {
    expect(parse(text)).toBeUndefined();
    expect(parse(`~~~\n${text}\n~~~`)).toHaveLength(1);
  }
});

test("any text is drawn, and loads and runs nothing", () => {
  const mark = fc.constantFrom(
    ..."*_~`[]()!<>|\\&#-:\n ",
    "\n\n",
    "- [x] ",
    "1. ",
    "\n|-|\n",
    "<img src=a>",
    "&lt;",
    "https://a.b",
  );
  fc.assert(
    fc.property(fc.array(mark, { maxLength: 40, size: "max" }), (marks) => {
      expect(html(marks.join(""))).not.toMatch(/<(img|script)|href="(?!https:)/);
    }),
    { seed: 1, numRuns: 500 },
  );
});
