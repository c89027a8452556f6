import { CircleAlert, CircleCheck, TriangleAlert } from "lucide-react";
import type { Finding } from "@/api";
import { Sentence } from "@/ui/Sentence";

const marks = {
  ok: <CircleCheck size={15} role="img" aria-label="Fine" className="text-green" />,
  warning: <TriangleAlert size={15} role="img" aria-label="Warning" className="text-amber" />,
  broken: <CircleAlert size={15} role="img" aria-label="Broken" className="text-red" />,
};

/** The checks of the set-up, each with what was found. */
export function Findings({ findings }: { findings: Finding[] }) {
  return (
    <ul className="card divide-y">
      {findings.map(({ name, level, message }) => (
        <li key={name + message} className="flex gap-2.5 px-4 py-2.5">
          <span className="mt-0.5">{marks[level]}</span>
          <span className="w-24 shrink-0 truncate font-medium">{name}</span>
          <span className="wrap-anywhere min-w-0 text-muted">
            <Sentence text={message} />
          </span>
        </li>
      ))}
    </ul>
  );
}
