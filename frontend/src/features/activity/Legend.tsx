import { cx } from "@/ui/cx";

/** A heading with the key to its colours. */
export function Legend({ title, entries }: { title: string; entries: { label: string; colour: string }[] }) {
  return (
    <div className="mb-2 flex flex-wrap items-baseline gap-x-3.5">
      <h3 className="mr-auto font-semibold">{title}</h3>
      {entries.map(({ label, colour }) => (
        <span key={label} className="flex items-center gap-1.5 text-muted text-sm">
          <span className={cx("size-2 rounded-xs", colour)} />
          {label}
        </span>
      ))}
    </div>
  );
}
