import { useRef, useState } from "react";
import { desktop, type ImportResult, toFault } from "@/api";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { FieldError } from "@/ui/Field";
import { Row, Section } from "@/ui/Page";
import { ExportDialog } from "./ExportDialog";
import { readFile, type SettingsFile } from "./files";
import { ImportDialog } from "./ImportDialog";

/** The part of Settings that exports and imports. */
export function Backup() {
  const input = useRef<HTMLInputElement>(null);
  const [exporting, setExporting] = useState(false);
  const [file, setFile] = useState<SettingsFile | null>(null);
  const [problem, setProblem] = useState<string>();
  const [result, setResult] = useState<ImportResult>();

  function take(reading: Promise<SettingsFile | null>) {
    setProblem(undefined);
    reading.then(setFile, (reason) => setProblem(toFault(reason).message));
  }

  return (
    <Section title="Export and import" hint="Move your set-up to another computer, or share it.">
      <div className="card mb-1.5 divide-y">
        <Row
          label="Export"
          hint="Settings, profiles, projects, pipelines and triggers in one file, without credentials."
        >
          <Button onClick={() => setExporting(true)}>Export…</Button>
        </Row>
        <Row label="Import" hint="You see what changes first. Triggers come in paused.">
          <Button onClick={() => (desktop ? take(desktop.OpenSettingsFile()) : input.current?.click())}>Import…</Button>
        </Row>
      </div>
      <FieldError error={problem} />
      <input
        ref={input}
        hidden
        type="file"
        accept=".json,application/json"
        onChange={({ target }) => {
          if (target.files?.[0]) take(readFile(target.files[0]));
          // Otherwise the same file could not be picked again after an edit.
          target.value = "";
        }}
      />
      {exporting && <ExportDialog onClose={() => setExporting(false)} />}
      {file && (
        <ImportDialog
          file={file}
          onClose={() => setFile(null)}
          onDone={(done) => {
            setFile(null);
            setResult(done);
          }}
        />
      )}
      {result && <Imported result={result} onClose={() => setResult(undefined)} />}
    </Section>
  );
}

function Imported({ result: { changes, backup }, onClose }: { result: ImportResult; onClose: () => void }) {
  return (
    <Dialog
      title={`Imported ${changes} ${changes === 1 ? "change" : "changes"}`}
      onClose={onClose}
      footer={
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      }
    >
      <p>
        Imported triggers are paused until you resume them. Imported commands wait on their project’s Settings tab, or
        in Pipelines.
      </p>
      <p className="mt-2.5">To go back, import this backup with Replace:</p>
      <p className="mono wrap-anywhere mt-1.5 select-all rounded-lg bg-sunken px-3 py-2 text-sm">{backup}</p>
    </Dialog>
  );
}
