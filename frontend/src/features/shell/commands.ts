import { useEffect, useEffectEvent } from "react";
import { desktop, onDesktop } from "@/api";
import { pressed } from "@/ui/shortcuts";
import table from "./commands.json";

export type CommandId = keyof typeof table.commands;

/** Every command of the pages. The desktop app builds its menus from the same file. */
export const commands = table.commands;

export const commandIds = Object.keys(commands) as CommandId[];

/** The commands that the desktop app runs itself. */
export const nativeCommands = desktop ? Object.values(table.native) : [];

export function keysOf(id: CommandId): string | undefined {
  const command = commands[id];
  return "keys" in command ? command.keys : undefined;
}

/** Calls `run` for each shortcut and each choice from a native menu. */
export function useCommands(run: (id: CommandId) => void) {
  const onCommand = useEffectEvent(run);
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (event.defaultPrevented || event.repeat || event.isComposing) return;
      const id = commandFor(event);
      if (!id) return;
      event.preventDefault();
      onCommand(id);
    }
    addEventListener("keydown", onKeyDown);
    const stop = onDesktop("command", (id) => onCommand(id as CommandId));
    return () => {
      removeEventListener("keydown", onKeyDown);
      stop?.();
    };
  }, []);
}

function commandFor(event: KeyboardEvent): CommandId | undefined {
  const typing = event.target instanceof Element && event.target.closest("input, textarea, [contenteditable]");
  if (!typing && pressed(event, "?")) return "shortcuts";
  // The menus have these keys, and on Windows the page is told of them as well.
  if (desktop) return undefined;
  return commandIds.find((id) => {
    const keys = keysOf(id);
    return keys && pressed(event, keys);
  });
}
