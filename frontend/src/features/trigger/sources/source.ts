import type { LucideIcon } from "lucide-react";
import type { ComponentType, ReactNode } from "react";
import type { Project, RepoFacts, SourceFilter } from "@/api";

export interface SectionProps {
  filter: SourceFilter;
  onChange: (filter: SourceFilter) => void;
  /** Only a macro can be without one, and then its source is not on GitHub. */
  project?: Project;
  /** The trigger's name as typed, which is empty while it follows the source. */
  name: string;
  /** Whether the trigger keeps a state label on its issues. Undefined for one that cannot. */
  stateLabels?: boolean;
  /** Undefined until GitHub has answered. */
  facts?: RepoFacts;
  /** The message of the last fault, if it is about this field. */
  errorAt: (field: string) => string | undefined;
}

/** All that the cards and the editor know of one source. */
export interface Source {
  label: string;
  /** It needs the project to have a GitHub repository. */
  onGitHub?: boolean;
  icon: LucideIcon;
  /** The heading of its section in the editor. */
  question: string;
  /** What a new trigger starts with. */
  filter: SourceFilter;
  prompt: string;
  /** What the first check does with what is already there. */
  baseline: string;
  /** The name that the engine gives a trigger which has none. */
  name(filter: SourceFilter, defaultBranch: string): string;
  /** The filter as pills for a card. `login` is the account that gh is signed in with. */
  tags(filter: SourceFilter, login?: string): string[];
  /** How the editor's sentence opens, up to its first comma. */
  when(filter: SourceFilter, defaultBranch: string): ReactNode;
  /** An input's `name` is the field that faults call it by. A required one says in `data-missing` what it lacks. */
  Section: ComponentType<SectionProps>;
}
