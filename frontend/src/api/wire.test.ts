import fc from "fast-check";
import { expect, test } from "vitest";
import { readLines } from "./browser";
import { toFault } from "./fault";

test("a fault is read from a string or an error, and anything else is internal", () => {
  const sent = { kind: "invalid", message: "The name is empty.", field: "name" };
  expect(toFault(JSON.stringify(sent))).toMatchObject(sent);
  expect(toFault(new Error(JSON.stringify(sent)))).toMatchObject(sent);
  for (const text of ["Bad Gateway", "null", "{}"])
    expect(toFault(text)).toMatchObject({ kind: "internal", message: text });
});

test("lines survive any cutting of the stream", () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.string({ unit: "grapheme" })), fc.integer({ min: 1, max: 9 }), async (lines, size) => {
      const bytes = new TextEncoder().encode(lines.map((line) => `>${line}\n`).join(""));
      const body = new ReadableStream<Uint8Array>({
        start(stream) {
          for (let at = 0; at < bytes.length; at += size) stream.enqueue(bytes.slice(at, at + size));
          stream.close();
        },
      });
      const read: string[] = [];
      await readLines(body, (line) => read.push(line.slice(1)));
      expect(read).toEqual(lines);
    }),
  ));
