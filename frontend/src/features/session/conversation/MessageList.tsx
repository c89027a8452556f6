import { ArrowDown } from "lucide-react";
import {
  type ReactNode,
  type Ref,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import type { SessionDetail } from "@/api";
import { Button } from "@/ui/Button";
import { cx } from "@/ui/cx";
import { type Shared, SharedContext } from "./folds";
import { MessageRow } from "./MessageRow";
import type { Reader } from "./reader";
import { holds, nest } from "./rows";
import { from, type Run, until } from "./run";
import { useFollow } from "./useFollow";

const mostRows = 400;
const droppedRows = 100;
const loadWithin = 700;
const topMargin = 12;
// The list's own first guess is one line, so opening would draw several screens of Markdown and drop them.
const usualRow = 120;

/** The column that the conversation and the composer share. */
export const column = "mx-auto w-full max-w-[808px] px-6";

export interface ListHandle {
  toEnd: () => void;
}

interface MessageListProps {
  ref: Ref<ListHandle>;
  session: SessionDetail;
  reader: Reader;
  run: Run;
  hit?: number;
  /** What follows the newest message. */
  children: ReactNode;
}

/** Draws the rows of a run that are in view, and moves the run along as the user scrolls. */
export function MessageList({ ref, session, reader, run, hit, children }: MessageListProps) {
  const list = useRef<VirtualizerHandle>(null);
  const tail = useRef<HTMLDivElement>(null);
  const { box, following, away, settle } = useFollow(!hit, !run.newer);
  const [shared] = useState<Shared>({
    sessionId: session.id,
    flipped: new Set(),
    onFold: () => {
      following.current = false;
    },
  });

  // The card says all that the row of its call or its receipt would.
  const ask = session.requests[0]?.ask;
  const asked = ask?.call.id;
  const receipt = ask?.kind === "push" ? run.messages.at(-1) : undefined;
  const rows = useMemo(
    () =>
      nest(run.messages).filter(({ message }) =>
        message.kind === "receipt" ? message !== receipt : !asked || message.extra.call?.id !== asked,
      ),
    [run.messages, asked, receipt],
  );
  const first = rows[0]?.message.seq;
  const drawnFirst = useRef(first);
  const shift = drawnFirst.current !== undefined && drawnFirst.current !== first;
  useLayoutEffect(() => {
    drawnFirst.current = first;
  });

  // A page that arrived on the way to a hit would change the hit's index.
  const landed = useRef(!hit);
  const land = useEffectEvent(() => {
    const index = hit ? rows.findIndex((row) => holds(row, hit)) : -1;
    if (index >= 0)
      list.current?.scrollToIndex(index, { align: rows[index]?.message.kind === "step" ? "start" : "center" });
  });
  useLayoutEffect(() => land(), []);

  function page() {
    const element = box.current;
    if (!element || !landed.current) return;
    if (run.older && element.scrollTop < loadWithin) void reader.older();
    if (run.newer && element.scrollHeight - element.scrollTop - element.clientHeight < loadWithin) void reader.newer();
  }
  function moved() {
    settle();
    page();
  }
  const onResize = useEffectEvent(moved);
  useEffect(() => {
    const observer = new ResizeObserver(() => onResize());
    for (const element of [box.current, tail.current]) if (element) observer.observe(element);
    return () => observer.disconnect();
  }, [box]);

  useEffect(() => {
    if (rows.length <= mostRows || !list.current) return;
    const late = following.current || list.current.findItemIndex(list.current.scrollOffset) > rows.length / 2;
    const edge = rows.at(late ? droppedRows : -droppedRows)?.message.seq ?? 0;
    void reader.trim((run) => (late ? from(run, edge) : until(run, edge)));
  }, [rows, reader, following]);

  function toEnd() {
    if (run.newer) return void reader.open();
    following.current = true;
    settle();
  }
  useImperativeHandle(ref, () => ({ toEnd }));

  function arrive() {
    landed.current = true;
    page();
  }

  const working = session.state === "working";
  return (
    <div className="relative min-h-0 flex-1">
      <section
        ref={box}
        aria-label="Conversation"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit gives the focus to no scrolling box by itself
        tabIndex={0}
        onScroll={moved}
        onWheel={(event) => {
          if (event.deltaY < 0 && event.currentTarget.scrollTop > 0) following.current = false;
          arrive();
        }}
        className="-outline-offset-2 absolute inset-0 overflow-y-auto [overflow-anchor:none]"
      >
        <div style={{ height: topMargin }} />
        <SharedContext value={shared}>
          <Virtualizer
            ref={list}
            data={rows}
            shift={shift}
            startMargin={topMargin}
            bufferSize={400}
            itemSize={usualRow}
            onResize={moved}
            onScrollEnd={arrive}
          >
            {(row) => (
              <div key={row.message.seq} className={column}>
                <div className={cx(row.message.parent && "ml-5.5 border-l pl-3")}>
                  <MessageRow
                    {...row}
                    working={working && !row.message.extra.result}
                    hit={hit && holds(row, hit) ? hit : undefined}
                  />
                </div>
              </div>
            )}
          </Virtualizer>
        </SharedContext>
        <div ref={tail} className={cx(column, "flex flex-col gap-2 pt-1.5 pb-4")}>
          {!run.newer && children}
        </div>
      </section>
      {(away || run.newer) && (
        <Button
          icon={ArrowDown}
          onClick={toEnd}
          className="-translate-x-1/2 absolute bottom-3 left-1/2 shadow-float hover:bg-selected!"
        >
          {session.requests.length > 0 ? <span className="text-amber">Needs you</span> : "Latest"}
        </Button>
      )}
    </div>
  );
}
