/** Shows one of the engine's messages as text, with what it puts between backticks as code. */
export function Sentence({ text }: { text: string }) {
  return text.split(/`([^`]+)`/).map((part, i) =>
    i % 2 ? (
      <code key={i} className="mono rounded bg-text/6 px-1">
        {part}
      </code>
    ) : (
      part
    ),
  );
}
