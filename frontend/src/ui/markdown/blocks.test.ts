import fc from "fast-check";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import ReactMarkdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import { blocks, parsable } from "./blocks";

function html(markdown: string): string {
  return renderToStaticMarkup(createElement(ReactMarkdown, { remarkPlugins: [remarkGfm] }, markdown));
}

test("blocks read the same apart as together", () => {
  const part = fc.constantFrom(
    "Some *text*.",
    "# Title",
    "- one\n\n- two\n\n  more",
    "1. step\n   ```sh\n   a\n\n   b\n   ```",
    "```go\na\n\nb\n```",
    "````\n```\n\nx\n````",
    "~~~\n```\n\n[x]: y\n~~~",
    "```inline``` code",
    "| a |\n|---|\n| b |",
    "> quote",
    "[a link][ref]",
    "[ref]: https://example.com",
  );
  fc.assert(
    fc.property(fc.array(part, { maxLength: 6 }), (parts) => {
      const markdown = parts.join("\n\n");
      expect(blocks(markdown).map(html).filter(Boolean).join("\n")).toBe(html(markdown));
    }),
  );
});

test("finished blocks stay the same while the text grows", () => {
  expect(blocks("one\n\ntwo\n\n```\nthr\n\nee")).toEqual(["one\n\n", "two\n\n", "```\nthr\n\nee"]);
});

test("a block that would be slow to parse is told from code, which never is", () => {
  const slow = ["[*a ".repeat(5000), `${"> ".repeat(100)}deep`, "- a\n".repeat(7000)];
  expect(slow.map(parsable)).toEqual([false, false, false]);
  expect(slow.map((text) => parsable(`\`\`\`\n${text}\n\`\`\`\n`))).toEqual([true, true, true]);
  expect(slow.map((text) => parsable(`\`\`\`\ncode\n\`\`\`\n${text}`))).toEqual([false, false, false]);
});
