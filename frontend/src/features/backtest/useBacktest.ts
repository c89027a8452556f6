import { useEffect, useRef, useState } from "react";
import { type Backtest, call, type Fault, type Headway, type In, toFault } from "@/api";

/** What is played against history. */
export type Tested = Omit<In<"triggers.backtest">, "step">;

interface Run {
  tested: Tested;
  reading?: Headway;
  report?: Backtest;
  fault?: Fault;
}

/** Runs a backtest a step at a time. It is cancelled by not asking for the next, as when its view goes. */
export function useBacktest() {
  const [run, setRun] = useState<Run>();
  const wanted = useRef<Tested>(undefined);
  useEffect(
    () => () => {
      wanted.current = undefined;
    },
    [],
  );

  async function start(what: Tested) {
    const tested = { ...what };
    wanted.current = tested;
    setRun({ tested, reading: { entries: 0, percent: 0 } });
    for (let step = 1; wanted.current === tested; step++) {
      const next: Run = await call("triggers.backtest", { ...tested, step }).then(
        (report) => (report.reading ? { tested, reading: report.reading } : { tested, report }),
        (reason) => ({ tested, fault: toFault(reason) }),
      );
      if (wanted.current === tested) setRun(next);
      if (!next.reading) return;
    }
  }
  function cancel() {
    wanted.current = undefined;
    setRun(undefined);
  }
  return { run, start, cancel };
}
