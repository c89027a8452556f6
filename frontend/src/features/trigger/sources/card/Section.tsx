import { Tag } from "lucide-react";
import { useId, useRef } from "react";
import { type CardFilter, useOp } from "@/api";
import { FieldError, Input } from "@/ui/Field";
import { Segmented } from "@/ui/Segmented";
import type { SectionProps } from "../source";
import { blank, rowClass, Scope } from "./Scope";
import { StatusPicker } from "./StatusPicker";

const whens = [
  { value: "status", label: "A card moves to a status" },
  { value: "label", label: "A label is added to a card" },
] as const;

type When = (typeof whens)[number]["value"];

export function Section({ filter: { card = blank }, onChange, project, errorAt }: SectionProps) {
  const when: When = card.label === undefined ? "status" : "label";
  const picked = useRef<Record<When, Partial<CardFilter>>>({ status: {}, label: { label: "" } });
  const set = (change: Partial<CardFilter>) => onChange({ kind: "card", card: { ...card, ...change } });
  const labels = useOp("cards.labels", { id: project?.id ?? "" }, { staleTime: 0, enabled: when === "label" }).data;
  const typed = card.label?.trim().toLowerCase();
  const id = useId();

  function pickWhen(next: When) {
    picked.current[when] = card;
    onChange({ kind: "card", card: { ...picked.current[next], mine: card.mine, anyone: card.anyone } });
  }

  return (
    <>
      <div className={rowClass}>
        <span className="text-muted">When</span>
        <div>
          <Segmented label="When" value={when} options={whens} onChange={pickWhen} />
        </div>
      </div>
      {when === "status" && project && <StatusPicker project={project.id} card={card} onChange={set} />}
      {when === "label" && (
        <div className={rowClass}>
          <label htmlFor={id} className="text-muted">
            Label
          </label>
          <Input
            required
            id={id}
            list={`${id}-labels`}
            pattern=".*\S.*"
            name="filter.card.label"
            data-missing="Pick or type the label."
            aria-invalid={Boolean(errorAt("filter.card.label"))}
            icon={Tag}
            value={card.label}
            onChange={(event) => set({ label: event.target.value })}
          />
          <datalist id={`${id}-labels`}>
            {labels?.map((name) => (
              <option key={name} value={name} />
            ))}
          </datalist>
          {typed && labels?.every((name) => !name.toLowerCase().startsWith(typed)) && (
            <p className="col-start-2 text-muted text-sm">{project?.repo} has no such label yet.</p>
          )}
        </div>
      )}
      <FieldError error={errorAt(`filter.card.${when}`) ?? errorAt("filter.card.board")} />
      <Scope scope={card} onChange={set} />
    </>
  );
}
