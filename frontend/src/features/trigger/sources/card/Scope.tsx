import type { CardFilter } from "@/api";
import { Segmented } from "@/ui/Segmented";
import { Option } from "../Option";

export interface CardScope {
  mine: boolean;
  anyone: boolean;
}

const choices = [
  { value: "any", label: "Any card" },
  { value: "mine", label: "Cards assigned to me" },
] as const;

export const scopeTags = ({ mine, anyone }: CardScope, login?: string) => [
  ...(mine ? [login ? `assigned to @${login}` : "assigned to you"] : []),
  ...(anyone ? ["from anyone"] : []),
];

/** The cards of a scope, as words of the editor's sentence. */
export function ScopeWords({ mine, anyone }: CardScope) {
  return (
    <>
      a card
      {mine && (
        <>
          {" "}
          <b>assigned to you</b>
        </>
      )}
      {anyone && (
        <>
          {" "}
          from <b>anyone</b>
        </>
      )}
    </>
  );
}

export const rowClass = "grid grid-cols-[76px_minmax(0,1fr)] items-center gap-y-2.5";

/** Which cards a trigger takes, whatever happens to them. */
export function Scope({ scope, onChange }: { scope: CardScope; onChange: (change: Partial<CardScope>) => void }) {
  return (
    <>
      <div className={rowClass}>
        <span className="text-muted">Cards</span>
        <div>
          <Segmented
            label="Cards"
            value={scope.mine ? "mine" : "any"}
            options={choices}
            onChange={(picked) => onChange({ mine: picked === "mine" })}
          />
        </div>
      </div>
      <Option label="Only from collaborators" checked={!scope.anyone} onChange={(only) => onChange({ anyone: !only })}>
        {scope.anyone ? (
          <span className="text-amber">A stranger’s card can start work on this computer.</span>
        ) : (
          "Cards that other people opened wait for Start anyway."
        )}
      </Option>
    </>
  );
}

export const blank: CardFilter = { mine: false, anyone: false };
