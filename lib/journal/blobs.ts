import type { BlobRef } from "@/lib/base/blob-ref";
import { notFound } from "@/lib/base/errors";
import { sha256Hex } from "@/lib/base/hash";
import { storable } from "@/lib/base/text";
import { db } from "@/lib/db/client";

interface SessionRef {
  workspaceId: string;
  sessionId: string;
}

/** Keeps bytes with a session, so that they are erased with it. Equal bytes are kept once. */
export async function storeBlobs(
  { workspaceId, sessionId }: SessionRef,
  blobs: readonly { mediaType: string; data: Uint8Array; name?: string }[],
): Promise<BlobRef[]> {
  const hashed = blobs.map((blob) => ({ ...blob, mediaType: storable(blob.mediaType), sha256: sha256Hex(blob.data) }));
  await db().blob.createMany({
    data: hashed.map(({ sha256, mediaType, data }) => ({
      workspaceId,
      sessionId,
      sha256,
      mediaType,
      data: new Uint8Array(data),
    })),
    skipDuplicates: true,
  });
  return hashed.map(({ sha256, mediaType, data, name }) => ({ sha256, mediaType, bytes: data.length, name }));
}

/** Looks in several sessions, because a fork's transcript names the blobs of the session that it came from. */
export async function readBlob(
  workspaceId: string,
  sessionIds: string[],
  sha256: string,
): Promise<{ mediaType: string; data: Uint8Array<ArrayBuffer> }> {
  const blob = await db().blob.findFirst({ where: { workspaceId, sessionId: { in: sessionIds }, sha256 } });
  if (!blob) throw notFound("That file");
  return blob;
}
