import { type FeedBatch, operations } from "./ops.gen";
import type { Transport } from "./transport";

type Services = Record<string, Record<string, (input: unknown) => Promise<unknown>>>;

interface WindowService {
  /** Resolves to the empty string if the user cancels. */
  PickFolder(): Promise<string>;
  /** Resolves to null if the user cancels. */
  OpenSettingsFile(): Promise<{ name: string; text: string } | null>;
  /** Resolves to the path, or to the empty string if the user cancels. */
  SaveSettingsFile(name: string, text: string): Promise<string>;
  OpenURL(url: string): Promise<void>;
  Ready(): Promise<void>;
  SetTitle(title: string): Promise<void>;
}

interface Runtime {
  ClipboardSetText(text: string): Promise<boolean>;
  EventsOn(name: "changes", listener: (batch: FeedBatch) => void): void;
  EventsOn(name: "engine", listener: (there: boolean) => void): void;
  EventsOn(name: "command" | "raised", listener: (id: string) => void): () => void;
}

declare global {
  interface Window {
    go?: { app: Services & { Window: WindowService } };
    runtime?: Runtime;
  }
}

/** What only the app's own window can do. It is undefined in a browser. */
export const desktop: WindowService | undefined = window.go?.app.Window;

/** Hears of a choice from a native menu, or of a second launch. It returns the way to stop, if there is a window. */
export function onDesktop(event: "command" | "raised", listener: (id: string) => void) {
  return window.runtime?.EventsOn(event, listener);
}

/** Reaches the engine through the services that Wails binds. */
export function desktopTransport(services: Services, runtime: Runtime): Transport {
  return {
    async call(name, input) {
      const { service, method } = operations[name];
      const bound = services[service]?.[method];
      if (!bound) throw new Error(`This window has no ${name}. Build the app again.`);
      return bound(input);
    },
    listen(onBatch, onConnection) {
      runtime.EventsOn("changes", onBatch);
      runtime.EventsOn("engine", (there) => onConnection(there ? "live" : "lost"));
    },
  };
}
