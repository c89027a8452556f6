import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { blocks } from "./blocks";

const html = (markdown: string) => MarkdownIt().render(markdown);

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
      expect(blocks(markdown).map(html).join("")).toBe(html(markdown));
    }),
  );
});

test("finished blocks stay the same while the text grows", () => {
  expect(blocks("one\n\ntwo\n\n```\nthr\n\nee")).toEqual(["one\n\n", "two\n\n", "```\nthr\n\nee"]);
});
