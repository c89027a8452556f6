interface Day<Run> {
  title: string;
  hint?: string;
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
      const date = at.toLocaleDateString("en-GB", { weekday: "long", day: "numeric", month: "long" });
      const name = near.find((each) => each.day === key)?.name;
      day = name ? { title: name, hint: date, runs: [] } : { title: date, runs: [] };
      days.set(key, day);
    }
    day.runs.push(run);
  }
  return [...days.values()];
}
