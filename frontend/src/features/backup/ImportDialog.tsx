import { useState } from "react";
import { type FolderChoice, type ImportResult, type OfferedProgram, type SectionName, useAction, useOp } from "@/api";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { FieldError } from "@/ui/Field";
import { Segmented } from "@/ui/Segmented";
import { Sentence } from "@/ui/Sentence";
import { Loading, Notice } from "@/ui/States";
import { Switch } from "@/ui/Switch";
import { Revealed } from "@/ui/text/Revealed";
import { Changes } from "./Changes";
import { Folders } from "./Folders";
import type { SettingsFile } from "./files";
import { SectionPicker } from "./SectionPicker";

const ways = [
  { value: "merge", label: "Merge" },
  { value: "replace", label: "Replace" },
] as const;

interface ImportDialogProps {
  file: SettingsFile;
  onClose: () => void;
  onDone: (result: ImportResult) => void;
}

/** Shows what a settings file would change, and imports exactly that. */
export function ImportDialog({ file, onClose, onDone }: ImportDialogProps) {
  const [replace, setReplace] = useState(false);
  // The file's sections are kept too, since a choice among them can be what fails the preview.
  const [picked, setPicked] = useState<{ among: SectionName[]; sections: SectionName[] }>();
  const [folders, setFolders] = useState<FolderChoice[]>([]);
  const [programs, setPrograms] = useState<string[]>([]);
  const input = { text: file.text, sections: picked?.sections, replace, folders, programs };
  const query = useOp("backup.preview", input, { keepPrevious: true, staleTime: 0 });
  const apply = useAction("backup.apply", { onSuccess: onDone, onError: () => query.refetch() });

  const among = picked?.among ?? query.data?.inFile;
  const preview = picked?.sections.length === 0 || query.error ? undefined : query.data;
  const unplaced = preview?.folders.some(({ by }) => by === "not-found");
  const ready = preview && preview.changes > 0 && !unplaced && !query.isPlaceholderData;
  const submit = () => ready && !apply.isPending && apply.mutate({ ...input, digest: preview.digest });
  let standing = "Switchboard backs everything up first.";
  if (unplaced) standing = "Give each project a folder, or leave it out.";
  else if (preview?.changes === 0) standing = "Nothing to change.";
  else if (!preview) standing = "Nothing has been changed.";

  return (
    <Dialog
      title={`Import ${file.name}`}
      width={720}
      sticky
      onClose={onClose}
      onSubmit={submit}
      footer={
        <>
          <div className="min-w-0 flex-1">
            <p role="status" className="text-muted text-sm">
              {standing}
            </p>
            <FieldError error={apply.error?.message} />
          </div>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" disabled={!ready} busy={apply.isPending} onClick={submit}>
            {replace ? "Import and replace" : "Import"}
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-4">
        {among && (
          <div className="flex flex-col gap-3">
            <div className="flex items-center gap-3">
              <Segmented
                label="How to import"
                value={replace ? "replace" : "merge"}
                options={ways}
                onChange={(way) => setReplace(way === "replace")}
              />
              <p className="text-muted text-sm">
                {replace
                  ? "Also removes what the file does not have. Sessions and their work stay."
                  : "Adds and updates. Removes nothing."}
              </p>
            </div>
            <SectionPicker
              among={among}
              value={picked?.sections ?? among}
              onChange={(sections) => setPicked({ among, sections })}
            />
          </div>
        )}
        {query.isPending && <Loading label="Reading the file…" />}
        {query.error && (
          <div role="alert">
            <Notice tone="red">
              <Sentence text={query.error.message} />
            </Notice>
          </div>
        )}
        {preview && (
          <>
            {preview.warnings.length > 0 && (
              <Notice>
                <ul aria-label="Warnings" className="flex flex-col gap-1">
                  {preview.warnings.map((warning, i) => (
                    <li key={i}>
                      <Revealed text={warning} />
                    </li>
                  ))}
                </ul>
              </Notice>
            )}
            <Folders
              folders={preview.folders}
              onChoose={(project, choice) =>
                setFolders((all) => [
                  ...all.filter((each) => each.project !== project),
                  ...(choice ? [{ project, ...choice }] : []),
                ])
              }
            />
            <Programs offered={preview.programs} onChange={setPrograms} />
            {preview.sections.map((section) => (
              <Changes key={section.name} section={section} />
            ))}
          </>
        )}
      </div>
    </Dialog>
  );
}

function Programs({ offered, onChange }: { offered: OfferedProgram[]; onChange: (lines: string[]) => void }) {
  if (offered.length === 0) return null;
  const allowed = offered.filter((program) => program.allowed).map(({ line }) => line);
  return (
    <section aria-label="Programs">
      <div className="flex items-baseline justify-between gap-4">
        <h3 className="font-semibold">Programs</h3>
        <p className="text-muted text-sm">Left out unless you allow them to run</p>
      </div>
      <ul className="card mt-1.5 divide-y">
        {offered.map(({ setting, line }) => (
          <li key={setting} className="flex items-center gap-4 px-3 py-2">
            <code className="mono wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap text-sm">
              <Revealed text={line} />
            </code>
            <Switch
              checked={allowed.includes(line)}
              onChange={(on) => onChange(on ? [...allowed, line] : allowed.filter((each) => each !== line))}
            >
              Use as my {setting}
            </Switch>
          </li>
        ))}
      </ul>
    </section>
  );
}
