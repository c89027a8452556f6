const spans = [
  [365 * 86_400, "y"],
  [86_400, "d"],
  [3600, "h"],
  [60, "m"],
] as const;

/** How long ago, in its largest unit: "4s", "2m", "3h", "1d". */
export function age(at: string, now: number): string {
  const seconds = Math.max(0, Math.floor((now - Date.parse(at)) / 1000));
  const [size, unit] = spans.find(([size]) => seconds >= size) ?? [1, "s"];
  return `${Math.floor(seconds / size)}${unit}`;
}

/** The time of day, with the date unless that is today. */
export function clock(at: string): string {
  const date = new Date(at);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString([], {
    hour: "numeric",
    minute: "2-digit",
    ...(!today && { month: "short", day: "numeric" }),
  });
}

export function dollars(usd: number): string {
  return `$${usd.toFixed(2)}`;
}

/** Such as "1 file" or "3 files". */
export function count(n: number, noun: string): string {
  return `${n} ${noun}${n === 1 ? "" : "s"}`;
}

/** A size in the decimal units that file managers use. */
export function bytes(n: number): string {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor(Math.log10(Math.max(n, 1)) / 3), units.length - 1);
  const size = n / 1000 ** power;
  return `${size.toFixed(power > 0 && size < 10 ? 1 : 0)} ${units[power]}`;
}
