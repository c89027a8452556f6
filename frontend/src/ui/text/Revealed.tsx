import { reveal } from "./hidden";

/** Text in which every hidden or direction-changing character is shown by name. */
export function Revealed({ text }: { text: string }) {
  return reveal(text).map((stretch) =>
    stretch.hidden ? (
      <mark key={stretch.at} title="Hidden character" className="mx-px rounded bg-red-soft px-1 text-red text-xs">
        {stretch.text}
      </mark>
    ) : (
      stretch.text
    ),
  );
}
