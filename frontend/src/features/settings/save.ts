import { call, queryClient, type Settings } from "@/api";

let last: Promise<unknown> = Promise.resolve();

/** The engine replaces all the settings at once, so the others are read just before, and saves take turns. */
export function save(change: Partial<Settings>): Promise<void> {
  const saving = last.then(async () => {
    const saved = await call("settings.update", { ...(await call("settings.get", {})), ...change });
    queryClient.setQueryData(["settings.get", {}], saved);
  });
  last = saving.catch(() => {});
  return saving;
}
