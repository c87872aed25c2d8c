import type { LanguageModelV4FilePart, LanguageModelV4Message, LanguageModelV4TextPart } from "@ai-sdk/provider";
import type { BlobRef } from "@/lib/base/blob-ref";
import { storable } from "@/lib/base/text";
import { notUtf8, plainText } from "@/lib/base/utf8";
import { isImage, isPdf, isText } from "../context/size";

type Content = LanguageModelV4TextPart | LanguageModelV4FilePart;

export const isShown = (file: BlobRef): boolean => isImage(file) || isPdf(file) || isText(file);

/** A file as a prompt holds it until it is sent: by its hash. */
export function fileParts(file: BlobRef): Content[] {
  const label = storable(`[File: ${file.name ?? "unnamed"} (${file.mediaType}, ${file.bytes} bytes)`);
  if (!isShown(file)) {
    return [{ type: "text", text: `${label}. Files of this type cannot be shown to you.]` }];
  }
  return [
    { type: "text", text: `${label}]` },
    { type: "file", mediaType: file.mediaType, data: { type: "reference", reference: { sha256: file.sha256 } } },
  ];
}

interface FileSource {
  files: readonly BlobRef[];
  readBlob: (file: BlobRef) => Promise<Uint8Array>;
  mask: (text: string) => string;
}

async function load<Part extends { type: string }>(part: Part, source: FileSource): Promise<Part | Content> {
  const data = part.type === "file" ? (part as Part & LanguageModelV4FilePart).data : undefined;
  const file = data?.type === "reference" && source.files.find(({ sha256 }) => sha256 === data.reference.sha256);
  if (!file) return part;
  const bytes = await source.readBlob(file);
  if (!isText(file)) return { type: "file", mediaType: file.mediaType, data: { type: "data", data: bytes } };
  const text = storable(source.mask(plainText(bytes) ?? `[${notUtf8("This file")}]`));
  return { type: "text", text: text.trim() ? text : "(empty)" };
}

async function loadMessage(message: LanguageModelV4Message, source: FileSource): Promise<LanguageModelV4Message> {
  if (message.role === "user") {
    return { ...message, content: await Promise.all(message.content.map((part) => load(part, source))) };
  }
  if (message.role !== "tool") return message;
  const content = message.content.map(async (part) => {
    if (part.type !== "tool-result" || part.output.type !== "content") return part;
    const value = await Promise.all(part.output.value.map((item) => load(item, source)));
    return { ...part, output: { ...part.output, value } };
  });
  return { ...message, content: await Promise.all(content) };
}

/** The same messages, with each file's content in place of its hash. */
export function loadFiles(messages: LanguageModelV4Message[], source: FileSource): Promise<LanguageModelV4Message[]> {
  return Promise.all(messages.map((message) => loadMessage(message, source)));
}
