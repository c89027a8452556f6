import { desktop, Fault } from "@/api";

export interface SettingsFile {
  name: string;
  text: string;
}

const maxBytes = 20_000_000;

/** Reads what a browser's file input gave. The size is checked first, so a huge file is never loaded. */
export async function readFile(file: File): Promise<SettingsFile> {
  const refuse = (why: string) => new Fault({ kind: "invalid", message: `${why} Pick a file that Export wrote.` });
  if (file.size > maxBytes) throw refuse(`${file.name} is larger than the limit of 20 MB.`);
  const bytes = await file.arrayBuffer();
  try {
    return { name: file.name, text: new TextDecoder("utf-8", { fatal: true }).decode(bytes) };
  } catch {
    throw refuse(`${file.name} is not UTF-8 text.`);
  }
}

/** Saves a settings file and returns its name or path, or nothing if the user cancels. */
export async function saveFile(text: string): Promise<string> {
  const name = "switchboard-settings.json";
  if (desktop) return desktop.SaveSettingsFile(name, text);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
  return name;
}
