// Controls, direction marks, odd spaces and whatever else draws nothing. Space, tab and line feed are honest.
const hidden = /((?:(?![ \t\n])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])+)/u;

/** A stretch of text. If it is `hidden`, `text` names the characters in place of holding them. */
export interface Stretch {
  text: string;
  hidden: boolean;
  at: number;
}

function name(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}

/** Splits text so that characters which could make it read as something else can be shown by name. */
export function reveal(text: string): Stretch[] {
  return text
    .split(hidden)
    .map((part, at) => ({ text: at % 2 ? Array.from(part, name).join(" ") : part, hidden: at % 2 === 1, at }))
    .filter((stretch) => stretch.text !== "");
}
