import type { AgentImage } from "@/api";

/** The kinds of picture that the model reads. */
export const imageTypes = ["image/png", "image/jpeg", "image/gif", "image/webp"];

const mostBytes = 5_000_000;

/** Reads a picture for a message, or rejects with why it cannot be sent. */
export async function readImage(file: File): Promise<AgentImage> {
  if (!imageTypes.includes(file.type)) throw new Error(`${file.name} is not a PNG, JPEG, GIF or WebP image.`);
  if (file.size > mostBytes) throw new Error(`${file.name} is larger than 5 MB. Make it smaller and add it again.`);
  const address = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Error(`${file.name} could not be read.`));
    reader.readAsDataURL(file);
  });
  return { mediaType: file.type, data: address.slice(address.indexOf(",") + 1) };
}

/** The pictures on the clipboard. It needs no permission only while a paste is being handled. */
export async function clipboardImages(): Promise<File[]> {
  const items = (await navigator.clipboard.read()).filter(({ types }) => types.includes("image/png"));
  const blobs = await Promise.all(items.map((item) => item.getType("image/png")));
  return blobs.map((blob) => new File([blob], "The pasted image", { type: "image/png" }));
}
