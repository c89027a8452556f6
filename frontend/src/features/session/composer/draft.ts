import { useState } from "react";
import type { AgentImage } from "@/api";

/** What has been written and not yet sent. */
export interface Draft {
  text: string;
  images: AgentImage[];
}

export const blank: Draft = { text: "", images: [] };

// Pictures are too large for the browser's storage, so only the text outlives the window.
const keptImages = new Map<string, AgentImage[]>();

function load(key: string): Draft {
  return { text: localStorage.getItem(key) ?? "", images: keptImages.get(key) ?? [] };
}

function save(key: string, { text, images }: Draft) {
  if (images.length > 0) keptImages.set(key, images);
  else keptImages.delete(key);
  localStorage.removeItem(key);
  try {
    if (text) localStorage.setItem(key, text);
  } catch {
    // The storage is full. The draft still lasts as long as its view.
  }
}

/** The draft called `name`, and the way to change parts of it. It is saved even after its view has gone. */
export function useDraft(name: string): [Draft, (change: Partial<Draft>) => void] {
  const key = `draft:${name}`;
  const [draft, setDraft] = useState(() => load(key));
  function change(parts: Partial<Draft>) {
    save(key, { ...load(key), ...parts });
    setDraft((old) => ({ ...old, ...parts }));
  }
  return [draft, change];
}

/** Whether there is nothing to send. */
export function isBlank({ text, images }: Draft): boolean {
  return text.trim() === "" && images.length === 0;
}
