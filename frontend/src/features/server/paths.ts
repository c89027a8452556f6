export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type Path = (string | number)[];

const longestValue = 80;
/** The language reads these as operators, even after a dot. */
const reserved = /^(in|or|and|not|matches|contains|startsWith|endsWith|let|if|else|true|false|nil)$/;

/** The value of a text that is JSON. */
export function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** How an expression names a place. Below the top it uses ?. so that a missing parent is no error. */
export function pathText(path: Path): string {
  return path.reduce<string>((text, step, depth) => {
    const plain = typeof step === "string" && /^[A-Za-z_]\w*$/.test(step) && !reserved.test(step);
    if (plain) return `${text}${depth > 0 ? "?." : "."}${step}`;
    return `${text}${depth > 0 ? "?." : ""}[${JSON.stringify(step)}]`;
  }, "json");
}

/** A test of a place that is true of the value that it has now, for the user to adjust. */
export function testOf(path: Path, value: Json): string {
  const place = pathText(path);
  if (Array.isArray(value)) return `len(${place}) == ${value.length}`;
  if (value === null) return `${place} == nil`;
  const literal = typeof value === "object" ? undefined : JSON.stringify(value);
  return literal && literal.length <= longestValue ? `${place} == ${literal}` : `${place} != nil`;
}

/** Adds a test to a filter, joined by "and" unless the filter ends where one is due. */
export function withTest(filter: string, test: string): string {
  const before = filter.trimEnd();
  if (!before) return test;
  return /(&&|\|\||\b(and|or|not)|[(!])$/.test(before) ? `${before} ${test}` : `${before} and ${test}`;
}

/** The pattern for all the addresses of a template. */
export function patternOf(template: string): string {
  return template
    .replace(/\{[?&#][^}]*\}/g, "")
    .replace(/\{(\/?)(\+?)[^}]*?(\*?)\}/g, (_, slash, plus, star) => `${slash}${plus || star ? "**" : "*"}`);
}
