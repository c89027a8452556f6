import { Command } from "cmdk";
import { ChevronLeft, type LucideIcon, Search } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { IconButton } from "@/ui/Button";
import { cx } from "@/ui/cx";
import { Kbd } from "@/ui/Kbd";
import { Pill } from "@/ui/Pill";

export interface Entry {
  id: string;
  label: string;
  icon?: LucideIcon;
  /** Said at the row's end, and searched too. */
  note?: string;
  keys?: string;
  danger?: boolean;
  /** Replaces the whole row. */
  row?: ReactNode;
  run: () => void;
}

export function wordsOf(typed: string): string[] {
  return typed.toLowerCase().split(/\s+/).filter(Boolean);
}

/** The entries that have every typed word, with those first that begin as was typed. */
export function matching(entries: Entry[], typed: string): Entry[] {
  const words = wordsOf(typed.replace(/\.+\s*$/, ""));
  const begins = ({ label }: Entry) => Number(label.toLowerCase().startsWith(words.join(" ")));
  return entries
    .filter(({ label, note = "" }) => words.every((word) => `${label} ${note}`.toLowerCase().includes(word)))
    .sort((a, b) => begins(b) - begins(a));
}

interface PickerProps {
  /** Names the field. */
  label: string;
  placeholder?: string;
  /** What was chosen to get here, and the way back from it. */
  from?: { label: string; back: () => void };
  typed: string;
  onType: (typed: string) => void;
  groups: { heading: string; entries: Entry[] }[];
  /** Said in place of "Nothing matches". */
  status?: ReactNode;
}

/** One step of the palette: a field over a list. */
export function Picker({ label, placeholder = label, from, typed, onType, groups, status }: PickerProps) {
  const [picked, setPicked] = useState("");
  const shown = groups.filter(({ entries }) => entries.length > 0);
  // Results arrive after the typing, and cmdk would leave the selection on one that has gone.
  const ids = shown.flatMap(({ entries }) => entries.map(({ id }) => id));
  const selected = ids.includes(picked) ? picked : (ids[0] ?? "");

  function onKeyDown({ key, repeat }: KeyboardEvent) {
    if (key === "Backspace" && !typed && !repeat) from?.back();
  }

  return (
    <Command
      label={label}
      shouldFilter={false}
      loop
      vimBindings={false}
      value={selected}
      onValueChange={setPicked}
      className="flex min-h-0 flex-col"
    >
      <div className="flex items-center gap-2.5 border-b px-4">
        {from ? (
          <>
            <IconButton icon={ChevronLeft} label="Back" tabIndex={-1} className="-mx-1" onClick={from.back} />
            <Pill tone="violet">{from.label}</Pill>
          </>
        ) : (
          <Search size={15} className="text-muted" />
        )}
        <Command.Input
          autoFocus
          value={typed}
          onValueChange={(text) => {
            setPicked("");
            onType(text);
          }}
          onKeyDown={onKeyDown}
          placeholder={placeholder}
          className="h-12 min-w-0 flex-1 text-md outline-none"
        />
      </div>
      <Command.List label="Results" hidden={ids.length === 0} className="min-h-0 scroll-py-8 overflow-y-auto p-1.5">
        {shown.map(({ heading, entries }) => (
          <Command.Group
            key={heading}
            heading={heading}
            className="**:[[cmdk-group-heading]]:px-2.5 **:[[cmdk-group-heading]]:py-1.5 **:[[cmdk-group-heading]]:text-muted **:[[cmdk-group-heading]]:text-sm"
          >
            {entries.map((entry) => (
              <Command.Item
                key={entry.id}
                value={entry.id}
                onSelect={entry.run}
                className="flex cursor-default select-none items-center gap-2.5 rounded-md px-2.5 py-1.5 data-[selected=true]:bg-selected"
              >
                {entry.row ?? <Line {...entry} />}
              </Command.Item>
            ))}
          </Command.Group>
        ))}
      </Command.List>
      <div role="status" className="wrap-anywhere px-4 py-3 text-muted empty:hidden">
        {status || (ids.length === 0 && `Nothing matches “${typed.trim()}”.`)}
      </div>
    </Command>
  );
}

function Line({ icon: Icon, label, note, keys, danger }: Entry) {
  return (
    <>
      {Icon && <Icon size={14} className={cx("shrink-0", danger ? "text-red" : "text-muted")} />}
      <span className="flex-1 truncate">{label}</span>{" "}
      {note && <span className="max-w-60 truncate text-muted text-sm">{note}</span>}
      {keys && <Kbd keys={keys} />}
    </>
  );
}
