import { Square, SquareCheck } from "lucide-react";
import { createElement, Fragment, memo, type ReactNode } from "react";
import { ExternalLink } from "../ExternalLink";
import { LongText } from "../text/LongText";
import { blocks } from "./blocks";
import { CodeBlock } from "./CodeBlock";
import { type Piece, parse } from "./parse";
import "./markdown.css";

const mostParsed = 200_000;
const mostBlocks = 1000;
const link = "text-violet underline underline-offset-2";

function TaskBox({ done }: { done: boolean }) {
  const Box = done ? SquareCheck : Square;
  return <Box size={13} role="img" aria-label={done ? "Done" : "To do"} className="-mt-0.5 mr-0.5 inline text-muted" />;
}

function draw({ token, inside, done }: Piece, key: number): ReactNode {
  const { type, tag, content } = token;
  const attribute = (name: string) => token.attrGet(name)?.toString();
  const children = inside.map(draw);
  switch (type) {
    case "text":
      return content;
    case "softbreak":
      return "\n";
    case "code_inline":
      return <code key={key}>{content}</code>;
    case "fence":
    case "code_block":
      return <CodeBlock key={key} language={token.info.match(/\S+/)?.[0] ?? ""} code={content.replace(/\n$/, "")} />;
    case "link_open":
      return (
        <ExternalLink key={key} href={attribute("href")} className={link}>
          {children}
        </ExternalLink>
      );
    // Fetching an image would tell its host what the agent has read, so it is only a link.
    case "image":
      return (
        <ExternalLink key={key} href={attribute("src")} className={link}>
          Image{content && `: ${content}`}
        </ExternalLink>
      );
    case "th_open":
    case "td_open":
      return createElement(tag, { key, align: attribute("style")?.replace("text-align:", "") }, children);
  }
  if (done !== undefined)
    return (
      <li key={key} className="task-list-item">
        <TaskBox done={done} />
        {children}
      </li>
    );
  // The paragraphs of a tight list are hidden.
  if (token.hidden) return <Fragment key={key}>{children}</Fragment>;
  return createElement(tag, { key, start: attribute("start") }, token.nesting > 0 ? children : undefined);
}

const Block = memo(function Block({ source }: { source: string }) {
  return parse(source)?.map(draw) ?? <LongText label="Text" text={source} />;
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
