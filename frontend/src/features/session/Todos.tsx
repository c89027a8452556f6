import { Circle, CircleCheck, CircleDot } from "lucide-react";
import { useState } from "react";
import type { Todo } from "@/api";
import { Chevron } from "@/ui/Chevron";
import { cx } from "@/ui/cx";
import { ScrollBox } from "@/ui/ScrollBox";

const marks = {
  pending: { Icon: Circle, label: "To do", colour: "text-muted" },
  doing: { Icon: CircleDot, label: "Doing", colour: "text-blue" },
  done: { Icon: CircleCheck, label: "Done", colour: "text-green" },
};

/** The agent's to-do list, folded to its progress and the present item. */
export function Todos({ todos }: { todos: Todo[] }) {
  const [open, setOpen] = useState(false);
  if (todos.length === 0) return null;
  const done = todos.filter(({ state }) => state === "done").length;
  return (
    <div className="rounded-card border">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex h-8 w-full items-center gap-2 whitespace-nowrap rounded-card px-3"
      >
        <Chevron open={open} />
        <span className="font-medium">To-do</span>
        <span className="text-muted text-sm">
          {done} of {todos.length}
        </span>
        {!open && <span className="truncate text-muted">{todos.find(({ state }) => state === "doing")?.text}</span>}
      </button>
      {open && (
        <ScrollBox label="To-do list" items={todos} few={100} className="max-h-44 px-3 pb-2">
          {({ text, state }, index) => {
            const { Icon, label, colour } = marks[state];
            return (
              <p
                key={index}
                className={cx("wrap-anywhere flex gap-2 py-0.5", state === "done" && "text-muted line-through")}
              >
                <Icon size={13} role="img" aria-label={label} className={cx("mt-0.75 shrink-0", colour)} />
                {text}
              </p>
            );
          }}
        </ScrollBox>
      )}
    </div>
  );
}
