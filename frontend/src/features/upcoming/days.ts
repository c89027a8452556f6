import { dayAndMonth } from "@/ui/format";

interface Day<Run> {
  title: string;
  date: string;
  runs: Run[];
}

/** Sorts runs, which come soonest first, into the days of the user's own calendar. */
export function byDay<Run extends { at: string }>(runs: Run[], now: Date): Day<Run>[] {
  const near = ["Today", "Tomorrow"].map((name, ahead) => ({
    name,
    day: new Date(now.getFullYear(), now.getMonth(), now.getDate() + ahead).toDateString(),
  }));
  const days = new Map<string, Day<Run>>();
  for (const run of runs) {
    const at = new Date(run.at);
    const key = at.toDateString();
    let day = days.get(key);
    if (!day) {
      const title = near.find((each) => each.day === key)?.name ?? at.toLocaleDateString("en-GB", { weekday: "long" });
      day = { title, date: dayAndMonth(at), runs: [] };
      days.set(key, day);
    }
    day.runs.push(run);
  }
  return [...days.values()];
}
