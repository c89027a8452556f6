import type { Project } from "@/api";
import { sources } from "./sources";
import { fits, type Starter, starters } from "./starters";

interface StarterCardsProps {
  /** Without one, all are offered. */
  project?: Project;
  /** Makes the cards a choice that stays: the one that is picked, or null. */
  picked?: Starter | null;
  onPick: (starter: Starter) => void;
}

/** The first three ready-made triggers that fit. */
export function StarterCards({ project, picked, onPick }: StarterCardsProps) {
  const offered = starters.filter((starter) => !project || fits(starter, project)).slice(0, 3);
  return (
    <fieldset aria-label="Ready-made triggers" className="flex min-w-0 flex-col gap-2">
      {offered.map((starter) => {
        const Icon = sources[starter.kind].icon;
        return (
          <button
            key={starter.label}
            type="button"
            aria-pressed={picked === undefined ? undefined : picked === starter}
            onClick={() => onPick(starter)}
            className="card flex items-center gap-3 px-3.5 py-2.5 text-left hover:border-violet aria-pressed:border-violet aria-pressed:bg-violet-soft"
          >
            <Icon size={17} className="shrink-0 text-violet" />
            <span>
              <span className="block font-medium">{starter.label}</span>{" "}
              <span className="block text-muted text-sm">{starter.pitch}</span>
            </span>
          </button>
        );
      })}
    </fieldset>
  );
}
