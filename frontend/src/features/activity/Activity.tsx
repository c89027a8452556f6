import { useState } from "react";
import { type Trigger, useOp } from "@/api";
import { WhyBox } from "@/features/backtest/WhyBox";
import { Dialog } from "@/ui/Dialog";
import { Segmented } from "@/ui/Segmented";
import { Loaded } from "@/ui/States";
import { Coverage } from "./Coverage";
import { Plot } from "./Plot";

const ranges = [
  { value: "7", label: "7 days" },
  { value: "30", label: "30 days" },
  { value: "90", label: "90 days" },
];

/** What a trigger has started and spent over time, and when it was really listening. */
export function ActivityDialog({ trigger, onClose }: { trigger: Trigger; onClose: () => void }) {
  const [days, setDays] = useState("30");
  const activity = useOp(
    "triggers.activity",
    { id: trigger.id, days: Number(days) },
    { keepPrevious: true, staleTime: 0 },
  );
  return (
    <Dialog title={`Activity of ${trigger.name}`} width={720} onClose={onClose}>
      <div className="flex flex-col gap-5">
        <div>
          <Segmented label="How far back" value={days} options={ranges} onChange={setDays} />
        </div>
        <Loaded query={activity}>
          {(data) => (
            <>
              <Plot days={data.days} />
              <Coverage spans={data.coverage} />
            </>
          )}
        </Loaded>
        <WhyBox trigger={trigger} />
      </div>
    </Dialog>
  );
}
