import { Copy } from "lucide-react";
import { lazy, Suspense } from "react";
import { IconButton } from "../Button";
import { copy } from "../copy";
import { LongText } from "../text/LongText";

const mostColoured = 12_000;

const Coloured = lazy(async () => {
  const { highlight } = await import("./highlight");
  return { default: ({ language, code }: { language: string; code: string }) => highlight(language, code) };
});

/** A fenced block of code. The highlighter loads with the first one that names a language. */
export function CodeBlock({ language, code }: { language: string; code: string }) {
  return (
    <div className="code-block overflow-hidden rounded-lg border bg-sunken">
      <div className="flex items-center justify-between pt-1 pr-1 pl-2.5 text-muted text-xs">
        <span className="truncate">{language}</span>
        <IconButton icon={Copy} label="Copy code" className="[&>svg]:size-3.25" onClick={() => copy(code)} />
      </div>
      {code.length > mostColoured ? (
        <LongText label="Code" text={code} />
      ) : (
        <pre className="mono wrap-anywhere whitespace-pre-wrap px-2.5 pb-2 [tab-size:4]">
          <Suspense fallback={code}>{language ? <Coloured language={language} code={code} /> : code}</Suspense>
        </pre>
      )}
    </div>
  );
}
