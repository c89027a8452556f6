import { expect, test } from "vitest";
import { patternOf, testOf, withTest } from "./paths";
import { joinWords, splitWords } from "./words";

test("a clicked key becomes a test of its present value", () => {
  expect(testOf(["state"], "failed")).toBe('json.state == "failed"');
  expect(testOf(["checks", 0, "run id"], 7)).toBe('json.checks?.[0]?.["run id"] == 7');
  expect(testOf(["in"], [1, 2])).toBe('len(json["in"]) == 2');
  expect(testOf(["a"], {})).toBe("json.a != nil");
  expect(withTest("a ", "b")).toBe("a and b");
  expect(withTest("a or", "b")).toBe("a or b");
  expect(withTest("json.color", "b")).toBe("json.color and b");
});

test("a template becomes a pattern", () => {
  expect(patternOf("repo://{owner}/{repo}/contents{/path*}{?ref}")).toBe("repo://*/*/contents/**");
  expect(patternOf("file:///{+path}")).toBe("file:///**");
});

test("a command survives being shown and typed again", () => {
  const words = ["C:\\Program Files\\node.exe", "", "it's", '{"a": "b c"}', "-y"];
  expect(splitWords(joinWords(words))).toEqual(words);
  expect(splitWords(` npx  --name="a b" `)).toEqual(["npx", "--name=a b"]);
});
