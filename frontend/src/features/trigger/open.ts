import { useSyncExternalStore } from "react";
import type { Choices, PipelineStart, SourceFilter, SourceKind } from "@/api";

/** What a new trigger begins with. Whatever is left out comes from its source. */
export interface Start {
  kind?: SourceKind;
  filter?: SourceFilter;
  name?: string;
  prompt?: string;
  choices?: Choices;
  runs?: PipelineStart;
}

export interface EditorRequest {
  /** Without one, it is a macro. */
  projectId?: string;
  /** The trigger to change. Without it, the editor makes a new one. */
  triggerId?: string;
  start?: Start;
  onSaved?: () => void;
}

let request: EditorRequest | undefined;
const listeners = new Set<() => void>();

function show(next?: EditorRequest) {
  request = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** Opens the editor over whatever page is showing. One that is open already stays, with what was typed in it. */
export function openTriggerEditor(next: EditorRequest) {
  show(request ?? next);
}

export function openMacroEditor() {
  openTriggerEditor({});
}

export function closeTriggerEditor() {
  show(undefined);
}

export function useEditorRequest(): EditorRequest | undefined {
  return useSyncExternalStore(subscribe, () => request);
}
