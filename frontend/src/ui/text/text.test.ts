import fc from "fast-check";
import { expect, test } from "vitest";
import { reveal } from "./hidden";
import { countLines, pieces } from "./pieces";

test("pieces are small, split no character, and join to the text", () => {
  const stretch = fc.tuple(fc.constantFrom("a", "\n", "😀", "word\n"), fc.nat(3000));
  fc.assert(
    fc.property(fc.array(stretch), (stretches) => {
      const text = stretches.map(([unit, times]) => unit.repeat(times)).join("");
      const found = pieces(text);
      expect(found.join("") === text).toBe(true);
      expect(found.filter((piece) => piece.length > 4000 || countLines(piece) > 41 || /\p{Cs}/u.test(piece))).toEqual(
        [],
      );
    }),
  );
});

test.each([
  ["echo \u202Egnp.exe", "echo [U+202E]gnp.exe"],
  ["rm\u200B\u00A0x\r", "rm[U+200B U+00A0]x[U+000D]"],
  ["ok\u{E0041}\u3164\u001B", "ok[U+E0041 U+3164 U+001B]"],
  ["\tgrep 日本語 é\n", "\tgrep 日本語 é\n"],
])("hidden characters in %j are named", (text, shown) => {
  expect(
    reveal(text)
      .map((part) => (part.hidden ? `[${part.text}]` : part.text))
      .join(""),
  ).toBe(shown);
});
