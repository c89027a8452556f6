import type { BackupChange, ChangeAction, SectionChanges } from "@/api";
import { Chevron } from "@/ui/Chevron";
import { Pill, type Tone } from "@/ui/Pill";
import { Sentence } from "@/ui/Sentence";
import { Revealed } from "@/ui/text/Revealed";
import { sectionLabels } from "./SectionPicker";

const actions: Record<ChangeAction, { label: string; tone: Tone }> = {
  added: { label: "Added", tone: "green" },
  changed: { label: "Changed", tone: "blue" },
  removed: { label: "Removed", tone: "red" },
  kept: { label: "Kept", tone: "neutral" },
};

/** What an import does to one section. */
export function Changes({ section: { name, changes, unchanged } }: { section: SectionChanges }) {
  const paused = name === "triggers" && changes.some(({ action }) => action === "added" || action === "changed");
  const summary = [
    changes.length === 0 ? "No changes" : unchanged > 0 && `${unchanged} unchanged`,
    paused && "Added and changed ones come in paused",
  ];
  return (
    <section aria-label={sectionLabels[name]}>
      <div className="flex items-baseline justify-between gap-4">
        <h3 className="font-semibold">{sectionLabels[name]}</h3>
        <p className="text-muted text-sm">{summary.filter(Boolean).join(" · ")}</p>
      </div>
      {changes.length > 0 && (
        <ul className="card mt-1.5 divide-y">
          {changes.map((change, i) => (
            <li key={i}>
              <Change change={change} open={name !== "triggers" || change.action === "changed"} />
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

function Change({ change: { action, name, note, fields }, open }: { change: BackupChange; open: boolean }) {
  const title = (
    <>
      <span className="flex w-19 shrink-0">
        <Pill tone={actions[action].tone}>{actions[action].label}</Pill>
      </span>
      <span className="wrap-anywhere min-w-0 flex-1">
        <span className="font-medium">{name}</span>
        {note && (
          <span className="block text-muted text-sm">
            <Sentence text={note} />
          </span>
        )}
      </span>
    </>
  );
  const row = "flex items-center gap-2 px-3 py-2";
  if (fields.length === 0) return <div className={row}>{title}</div>;
  return (
    <details open={open} className="group">
      <summary className={`${row} list-none rounded-card`}>
        {title}
        <Chevron open={false} className="group-open:rotate-90" />
      </summary>
      <dl className="mono grid grid-cols-[minmax(9rem,auto)_1fr] gap-x-4 gap-y-0.5 pr-3 pb-2.5 pl-24 text-sm">
        {fields.map(({ field, from, to }) => (
          <div key={field} className="contents">
            <dt className="text-muted">{field}</dt>
            <dd className="wrap-anywhere whitespace-pre-wrap">
              {from && (
                <span className="text-muted">
                  <Revealed text={from} />
                  {" → "}
                </span>
              )}
              <Revealed text={to || "not set"} />
            </dd>
          </div>
        ))}
      </dl>
    </details>
  );
}
