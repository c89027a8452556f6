import { FieldError } from "@/ui/Field";

/** Shows why an expression was refused. The lines after the first are the expression and a caret, which must line up. */
export function ExpressionFault({ message }: { message?: string }) {
  const [cause, ...caret] = message?.split("\n") ?? [];
  return (
    <>
      <FieldError error={cause} />
      {caret.length > 0 && <pre className="mono overflow-hidden text-red text-sm">{aroundCaret(caret)}</pre>}
    </>
  );
}

function aroundCaret(lines: string[]) {
  const from = Math.max(0, (lines.at(-1)?.length ?? 0) - 50);
  return lines.map((line) => [...line].slice(from).join("")).join("\n");
}
