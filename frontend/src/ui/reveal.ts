/** A ref for an answer at the end of a dialog that scrolls, which would otherwise arrive out of sight. */
export function reveal(answer: HTMLElement | null) {
  answer?.scrollIntoView({ block: "nearest" });
}
