import { Folder, FolderOpen } from "lucide-react";
import { useState } from "react";
import { desktop, type FolderChoice, type FolderMatch, type FoundBy } from "@/api";
import { pickFolder } from "@/features/project/FolderField";
import { Button } from "@/ui/Button";
import { Field, Input } from "@/ui/Field";
import { Pill } from "@/ui/Pill";

const ways: Record<FoundBy, string> = {
  path: "Same folder",
  repository: "Same repository",
  name: "Same name",
  choice: "Your choice",
  skipped: "Left out",
  "not-found": "Needs a folder",
};

/** Gets a project's choice, or nothing to let Switchboard look for it again. */
type OnChoose = (project: string, choice?: Omit<FolderChoice, "project">) => void;

/** Where each of the file's projects is on this computer. */
export function Folders({ folders, onChoose }: { folders: FolderMatch[]; onChoose: OnChoose }) {
  if (folders.length === 0) return null;
  return (
    <section aria-label="Folders">
      <h3 className="font-semibold">Folders</h3>
      <ul className="card mt-1.5 divide-y">
        {folders.map((folder) => (
          <Match key={folder.project} folder={folder} onChoose={onChoose} />
        ))}
      </ul>
    </section>
  );
}

function Match({
  folder: { project, was, repository, by, path, problem },
  onChoose,
}: {
  folder: FolderMatch;
  onChoose: OnChoose;
}) {
  const [typed, setTyped] = useState<string>();
  const skipped = by === "skipped";
  const commit = (text = typed) => {
    if (text !== undefined) onChoose(project, text.trim() ? { path: text } : undefined);
  };
  function take(picked: string) {
    setTyped(picked);
    commit(picked);
  }
  const origin = [repository, was].filter(Boolean).join(" in ");
  return (
    <li className="relative px-3 py-2.5">
      <Field label={project} hint={origin && `In the file: ${origin}`} error={problem}>
        <div className="flex gap-2">
          <Input
            icon={Folder}
            className="flex-1"
            placeholder={skipped ? "It is left out, with its pipelines and triggers" : "Its checkout on this computer"}
            disabled={skipped}
            value={typed ?? path}
            onChange={(event) => setTyped(event.target.value)}
            onBlur={() => commit()}
            onKeyDown={({ key }) => key === "Enter" && commit()}
          />
          {desktop && !skipped && (
            <Button icon={FolderOpen} onClick={() => pickFolder(take)}>
              Choose…
            </Button>
          )}
          <Button
            onClick={() => {
              setTyped(undefined);
              onChoose(project, skipped ? undefined : { skip: true });
            }}
          >
            {skipped ? "Include" : "Leave out"}
          </Button>
        </div>
      </Field>
      <Pill tone={by === "not-found" ? "amber" : "neutral"} className="absolute top-2 right-3">
        {ways[by]}
      </Pill>
    </li>
  );
}
