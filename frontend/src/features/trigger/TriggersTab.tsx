import { Unplug, Zap } from "lucide-react";
import { type Project, type SourceKind, type Trigger, usePages } from "@/api";
import { ShowMore } from "@/ui/Page";
import { Sentence } from "@/ui/Sentence";
import { Empty, Loaded, Notice } from "@/ui/States";
import { sourceKinds, sources } from "./sources";
import { TriggerCard } from "./TriggerCard";

interface TriggersTabProps {
  project: Project;
  /** Opens the editor on a trigger, or on a new one for a source. */
  onEdit: (from: Trigger | SourceKind) => void;
}

export function TriggersTab({ project, onEdit }: TriggersTabProps) {
  const pages = usePages("triggers.list", { project: project.id });
  const problem = project.problem && <Sentence text={project.problem} />;
  return (
    <Loaded query={pages}>
      {(triggers) =>
        triggers.length > 0 ? (
          <>
            {problem && <Notice>{problem}</Notice>}
            {triggers.map((trigger) => (
              <TriggerCard key={trigger.id} trigger={trigger} project={project} onEdit={() => onEdit(trigger)} />
            ))}
            <ShowMore pages={pages} />
          </>
        ) : problem ? (
          <Empty icon={Unplug} tone="amber" title="Triggers need a GitHub repository">
            {problem}
          </Empty>
        ) : (
          <Empty icon={Zap} tone="violet" title="No triggers yet" action={<Starters onPick={onEdit} />}>
            A trigger watches {project.repo} and starts a session when there is work.
          </Empty>
        )
      }
    </Loaded>
  );
}

function Starters({ onPick }: { onPick: (kind: SourceKind) => void }) {
  return sourceKinds.map((kind) => {
    const { icon: Icon, label, pitch } = sources[kind];
    return (
      <button
        key={kind}
        type="button"
        onClick={() => onPick(kind)}
        className="card mt-1 w-60 p-3.5 text-left hover:border-violet"
      >
        <span className="flex items-center gap-2 font-medium">
          <Icon size={15} className="text-violet" /> {label}
        </span>
        <span className="mt-1 block text-muted text-sm">{pitch}</span>
      </button>
    );
  });
}
