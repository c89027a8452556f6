import { History } from "lucide-react";
import { useState } from "react";
import { Button } from "@/ui/Button";
import { onDemand } from "@/ui/onDemand";
import { Segmented } from "@/ui/Segmented";
import { Sentence } from "@/ui/Sentence";
import { Notice } from "@/ui/States";
import { type Tested, useBacktest } from "./useBacktest";

const Report = onDemand(async () => (await import("./Report")).Report);

const ranges = ["7", "30", "90"].map((value) => ({ value, label: `${value} days` }));

/** The editor's last section: what the draft would have done. It reads history only when it is asked to. */
export function BacktestSection(draft: Omit<Tested, "days">) {
  const [days, setDays] = useState(30);
  const { run, start, cancel } = useBacktest();
  const tested = { ...draft, days };
  const stale = run && JSON.stringify(run.tested) !== JSON.stringify(tested);
  function pickDays(value: string) {
    setDays(Number(value));
    void start({ ...draft, days: Number(value) });
  }
  return (
    <section aria-label="Backtest" className="flex flex-col gap-3 px-6 py-2.5">
      <div className="flex items-center gap-2">
        <History size={16} className="mx-0.5 shrink-0 text-muted" />
        <h3 className="font-semibold">Backtest</h3>
        <p role="status" className="min-w-0 flex-1 truncate text-muted">
          {!run && `What would it have done in the last ${days} days?`}
          {run?.reading && `Reading history… ${run.reading.entries.toLocaleString()} entries`}
          {run?.report && stale && "The trigger has changed since."}
        </p>
        {run && <Segmented label="How far back" value={String(days)} options={ranges} onChange={pickDays} />}
        <Button onClick={run?.reading ? cancel : () => start(tested)}>
          {run?.reading ? "Stop" : run ? "Replay again" : "Replay history"}
        </Button>
      </div>
      {run?.reading && (
        <div
          ref={reveal}
          role="progressbar"
          aria-label="History read"
          aria-valuenow={run.reading.percent}
          className="mb-1 ml-7 h-1 overflow-hidden rounded-full bg-line"
        >
          <div className="h-full bg-violet transition-[width]" style={{ width: `${run.reading.percent}%` }} />
        </div>
      )}
      {run?.fault && !stale && (
        <div role="alert" className="mb-1 ml-7" ref={reveal}>
          <Notice tone={run.fault.kind === "invalid" ? "neutral" : "amber"}>
            <Sentence text={run.fault.message} />
          </Notice>
        </div>
      )}
      {run?.report && <Report report={run.report} tested={run.tested} stale={Boolean(stale)} reveal={reveal} />}
    </section>
  );
}

/** The section is the last of a dialog that scrolls, so its answer would otherwise arrive out of sight. */
function reveal(answer: HTMLElement | null) {
  answer?.closest("section")?.scrollIntoView({ block: "nearest" });
}
