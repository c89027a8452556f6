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

export const months = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/** Such as "7 Jan". */
export const dayAndMonth = (date: Date) => `${date.getDate()} ${months[date.getMonth()]}`;

/** Such as "14:02", or "7 Jan 14:02" on another day. The engine's messages and schedules have 24 hours too. */
export function clock(at: string, now = new Date()): string {
  const date = new Date(at);
  const time = date.toTimeString().slice(0, 5);
  return date.toDateString() === now.toDateString() ? time : `${dayAndMonth(date)} ${time}`;
}

export function dollars(usd: number): string {
  return `$${usd.toFixed(2)}`;
}

/** A sum that the user set, which rounding could turn into nothing. */
export function exactDollars(usd: number): string {
  return `$${usd.toFixed(6).replace(/0{1,4}$/, "")}`;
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
