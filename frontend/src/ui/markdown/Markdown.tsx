import { Square, SquareCheck } from "lucide-react";
import { Component, memo, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { ExternalLink } from "../ExternalLink";
import { LongText } from "../text/LongText";
import { blocks, parsable } from "./blocks";
import { CodeBlock } from "./CodeBlock";
import "./markdown.css";

const plugins = [remarkGfm];
const mostParsed = 200_000;
const mostBlocks = 1000;

const components: Components = {
  a: ({ href, children }) => (
    <ExternalLink href={href} className="text-violet underline underline-offset-2">
      {children}
    </ExternalLink>
  ),
  // Fetching an image would tell its host what the agent has read, so it is only a link.
  img: ({ src, alt }) => (
    <ExternalLink href={src} className="text-violet underline underline-offset-2">
      Image{alt && `: ${alt}`}
    </ExternalLink>
  ),
  input: ({ checked }) => {
    const Box = checked ? SquareCheck : Square;
    return (
      <Box size={13} role="img" aria-label={checked ? "Done" : "To do"} className="-mt-0.5 mr-0.5 inline text-muted" />
    );
  },
  pre: ({ node }) => {
    const code = node?.children[0];
    if (code?.type !== "element") return null;
    const text = code.children.map((child) => (child.type === "text" ? child.value : "")).join("");
    const language = String(code.properties.className ?? "").replace("language-", "");
    return <CodeBlock language={language} code={text.replace(/\n$/, "")} />;
  },
};

/** Shows the source of Markdown that is nested too deeply to draw. */
class OrSource extends Component<{ source: string; children: ReactNode }, { failed: boolean }> {
  state = { failed: false };
  static getDerivedStateFromError = () => ({ failed: true });
  render() {
    return this.state.failed ? <LongText label="Text" text={this.props.source} /> : this.props.children;
  }
}

const Block = memo(function Block({ source }: { source: string }) {
  if (!parsable(source)) return <LongText label="Text" text={source} />;
  return (
    <OrSource source={source}>
      <ReactMarkdown remarkPlugins={plugins} components={components}>
        {source}
      </ReactMarkdown>
    </OrSource>
  );
});

/** Other people's Markdown. HTML in it stays text, it loads nothing, and its links open outside the app. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  const sources = text.length > mostParsed ? undefined : blocks(text);
  if (!sources || sources.length > mostBlocks) return <LongText label="Text" text={text} />;
  return (
    <div className="markdown">
      {sources.map((source, index) => (
        <Block key={index} source={source} />
      ))}
    </div>
  );
});
