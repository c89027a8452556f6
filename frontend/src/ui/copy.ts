import { toast } from "./toast";

/** Puts text on the clipboard and says so. In the window Wails does it, which needs no permission. */
export function copy(text: string) {
  const written = window.runtime ? window.runtime.ClipboardSetText(text) : navigator.clipboard.writeText(text);
  written.then(
    () => toast.say("Copied."),
    () => toast.fault(new Error("The text was not copied. Select it and copy it by hand.")),
  );
}
