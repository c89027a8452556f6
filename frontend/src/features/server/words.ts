/** Splits a line at spaces that are outside quotes. A backslash is an ordinary sign, as in a Windows path. */
export function splitWords(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

/** The line that splitWords makes these words of. */
export function joinWords(words: string[]): string {
  return words.map((word) => (/^[^\s"']+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`)).join(" ");
}
