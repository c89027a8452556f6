import { Dialog } from "@/ui/Dialog";
import { keyLabel } from "@/ui/shortcuts";
import { commandIds, commands, keysOf, nativeCommands } from "./commands";

interface Shortcut {
  label: string;
  keys: string[];
}

const anywhere: Shortcut[] = [
  ...commandIds.flatMap((id) => {
    const keys = keysOf(id);
    return keys ? [{ label: commands[id].label, keys: id === "shortcuts" ? [keys, "?"] : [keys] }] : [];
  }),
  ...nativeCommands.map(({ label, keys }) => ({ label, keys: [keys] })),
];

/** Keys that belong to whatever is in front, which binds them itself. */
const inPlace: Shortcut[] = [
  { label: "Start, save or allow", keys: ["mod+enter"] },
  { label: "Send a follow-up", keys: ["enter"] },
  { label: "New line in a follow-up", keys: ["shift+enter"] },
  { label: "Deny a request, or close a dialog", keys: ["escape"] },
  { label: "Move through the sidebar or the palette", keys: ["↑", "↓"] },
];

export function ShortcutSheet({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title={commands.shortcuts.label} onClose={onClose}>
      <List title="Anywhere" shortcuts={anywhere} />
      <List title="Where you are" shortcuts={inPlace} />
    </Dialog>
  );
}

function List({ title, shortcuts }: { title: string; shortcuts: Shortcut[] }) {
  return (
    <section className="not-first:mt-4">
      <h3 className="mb-1 text-muted text-sm">{title}</h3>
      <dl>
        {shortcuts.map(({ label, keys }) => (
          <div key={label} className="flex h-7 items-center justify-between gap-4">
            <dt>{label}</dt>
            <dd className="flex gap-1">
              {keys.map((each) => (
                <kbd
                  key={each}
                  className="min-w-5.5 rounded-md border bg-sunken px-1.5 text-center font-sans text-sm/5"
                >
                  {keyLabel(each)}
                </kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
