import type { MouseEvent, ReactNode } from "react";
import { desktop } from "@/api";
import { toast } from "./toast";

const isWeb = (url: string) => /^(https?:\/\/|mailto:)/i.test(url);

/** Opens a web or mail address outside the app, and ignores any other kind. */
export function openExternal(url: string) {
  if (!isWeb(url)) return;
  if (desktop) desktop.OpenURL(url).catch(() => toast.fault(new Error(`The browser did not open ${url}.`)));
  else window.open(url, "_blank", "noopener,noreferrer");
}

interface ExternalLinkProps {
  href?: string;
  className?: string;
  children?: ReactNode;
}

/** A link that never navigates the window. With any other kind of address it is plain text. */
export function ExternalLink({ href = "", className = "text-violet hover:underline", children }: ExternalLinkProps) {
  if (!isWeb(href)) return <span>{children}</span>;
  function open(event: MouseEvent) {
    event.preventDefault();
    if (event.button < 2) openExternal(href);
  }
  return (
    // The window gets no real address, because its context menu could follow one.
    <a
      href={desktop ? "#" : href}
      title={href}
      tabIndex={0}
      draggable={false}
      onClick={open}
      onAuxClick={open}
      className={className}
    >
      {children}
    </a>
  );
}
