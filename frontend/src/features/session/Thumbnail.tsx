import { useState } from "react";
import type { AgentImage } from "@/api";
import { Dialog } from "@/ui/Dialog";

/** A small picture that opens at full size. One without data yet keeps its place. */
export function Thumbnail({ image, name }: { image: AgentImage; name: string }) {
  const [open, setOpen] = useState(false);
  const frame = "block size-16 overflow-hidden rounded-control border bg-sunken";
  if (!image.data) return <span className={frame} />;
  const source = `data:${image.mediaType};base64,${image.data}`;
  return (
    <>
      <button type="button" className={frame} onClick={() => setOpen(true)}>
        <img src={source} alt={name} className="size-full object-cover" />
      </button>
      {open && (
        <Dialog title={name} width={960} onClose={() => setOpen(false)}>
          <img src={source} alt={name} className="mx-auto max-h-[72vh]" />
        </Dialog>
      )}
    </>
  );
}
