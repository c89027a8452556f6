import { Columns3, SquareKanban } from "lucide-react";
import { useState } from "react";
import { type CardFilter, useOp } from "@/api";
import { Button } from "@/ui/Button";
import { Input } from "@/ui/Field";
import { SelectChip } from "@/ui/SelectChip";
import { Sentence } from "@/ui/Sentence";
import { Notice } from "@/ui/States";
import { rowClass } from "./Scope";

interface StatusPickerProps {
  project: string;
  card: CardFilter;
  onChange: (change: Partial<CardFilter>) => void;
}

const other = "other";
const namesBoard = /^([\w-]+|https?:\/\/.+\/projects)\/\d+/;

export function StatusPicker({ project, card, onChange }: StatusPickerProps) {
  const [typing, setTyping] = useState(false);
  const list = useOp("cards.boards", { project }, { staleTime: 0 });
  const listed = list.data ?? [];
  const name = card.board || (!typing && listed.length === 1 ? listed[0]?.name : "") || "";
  const known = listed.find((each) => each.name === name);
  const lookUp = !list.isPending && !known && namesBoard.test(name);
  const one = useOp("cards.boards", { project, board: name }, { staleTime: 0, enabled: lookUp });
  const board = known ?? (lookUp ? one.data?.[0] : undefined);
  const status = board?.statuses.find(({ id }) => id === card.statusId);
  const failed = lookUp && one.error ? one : !board && list.error ? list : undefined;
  const pickBoard = (picked: string) => onChange({ board: picked, status: undefined, statusId: undefined });

  return (
    <>
      <div className={rowClass}>
        <span className="text-muted">Board</span>
        <div className="flex min-w-0 items-center gap-2">
          <SelectChip
            label="Board"
            icon={SquareKanban}
            value={typing ? other : name}
            shown={typing ? undefined : (board?.title ?? (name || (list.isPending ? "Loading…" : "Pick a board")))}
            options={[
              ...listed.map((each) => ({ value: each.name, label: each.title, hint: each.name })),
              { value: other, label: "Another board…" },
            ]}
            onChange={(picked) => {
              setTyping(picked === other);
              if (picked !== name) pickBoard(picked === other ? "" : picked);
            }}
          />
          {typing ? (
            <Input
              name="filter.card.board"
              aria-label="Board’s address"
              placeholder="OWNER/NUMBER, or its address"
              className="flex-1"
              value={card.board ?? ""}
              onChange={(event) => pickBoard(event.target.value.trim())}
            />
          ) : (
            <span className="truncate text-muted text-sm">
              {board?.name ?? (list.data?.length === 0 && "Neither this repository, its owner nor you have a board.")}
            </span>
          )}
        </div>
        <span className="text-muted">Status</span>
        <div className="flex min-w-0 items-center gap-2">
          <SelectChip
            label="Status"
            icon={Columns3}
            disabled={!board?.statuses.length}
            value={card.statusId ?? ""}
            shown={status?.name ?? (card.status || "Pick a status")}
            options={board?.statuses.map(({ id, name }) => ({ value: id, label: name })) ?? []}
            onChange={(statusId) =>
              onChange({
                board: board?.name,
                statusId,
                status: board?.statuses.find(({ id }) => id === statusId)?.name,
              })
            }
          />
          {board && !status && (card.statusId || board.statuses.length === 0) && (
            <span className="truncate text-amber text-sm">
              {card.statusId ? "This status was deleted. Pick another." : "This board has no statuses."}
            </span>
          )}
        </div>
      </div>
      {failed?.error && (
        <Notice
          className="text-sm"
          action={
            <Button size="sm" busy={failed.isFetching} onClick={() => failed.refetch()}>
              Try again
            </Button>
          }
        >
          <Sentence text={failed.error.message} />
        </Notice>
      )}
    </>
  );
}
