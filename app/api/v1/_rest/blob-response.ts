const SAFE_TO_SHOW = /^image\/(png|jpeg|gif|webp)$/;

/** The bytes come from tools and users, so only plain images are shown in the browser. All else is a download. */
export function blobResponse(
  { mediaType, data }: { mediaType: string; data: Uint8Array<ArrayBuffer> },
  name = "file",
): Response {
  const shown = SAFE_TO_SHOW.test(mediaType);
  const fileName = encodeURIComponent(name.toWellFormed().replace(/^.*[/\\]/s, "")).replace(/['()*]/g, "_");
  return new Response(data, {
    headers: {
      "content-type": shown ? mediaType : "application/octet-stream",
      "content-disposition": `${shown ? "inline" : "attachment"}; filename*=UTF-8''${fileName}`,
      "content-security-policy": "sandbox",
      "x-content-type-options": "nosniff",
      "cache-control": "private, no-store",
    },
  });
}
