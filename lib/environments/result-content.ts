import { isUtf8 } from "node:buffer";
import { TOOL_LIMITS } from "@/lib/base/limits/tools";
import type { Outcome } from "./types";

export type Content = Pick<Outcome, "text" | "blobs">;

/** What every provider can read and every browser can show without running anything. */
const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"];

/** Bytes that are not text: an image is kept beside the result, and anything else is only described. */
export function binaryContent(mediaType: string, data: Uint8Array): Content {
  const size = `${mediaType || "unknown type"}, ${data.length} bytes`;
  if (!IMAGE_TYPES.includes(mediaType)) return { text: `[Binary content, not kept: ${size}]` };
  if (data.length > TOOL_LIMITS.imageBytes) return { text: `[An image too large to keep: ${size}]` };
  return { text: `[Image: ${size}]`, blobs: [{ mediaType, data }] };
}

function decoderFor(charset: string): TextDecoder {
  try {
    return new TextDecoder(charset);
  } catch {
    // Servers also write "binary" or "utf8mb4" here.
    return new TextDecoder();
  }
}

export function contentOf(contentType: string, bytes: Uint8Array): Content {
  const mediaType = contentType.split(";")[0]?.trim().toLowerCase() ?? "";
  const isText =
    /^text\/|[/+](json|xml|yaml)$/.test(mediaType) ||
    (!/^image\/|\/pdf$/.test(mediaType) && isUtf8(bytes) && !bytes.includes(0));
  if (!isText) return binaryContent(mediaType, bytes);
  return { text: decoderFor(/charset="?([\w-]+)/i.exec(contentType)?.[1] ?? "utf-8").decode(bytes) };
}
