// What the log holds and what the audit key signs. Each is a JSON array that begins by saying what it is.
import { createPublicKey, type KeyObject, sign, verify } from "node:crypto";
import { z } from "zod";
import type { ChainTip } from "@/lib/journal/chain";
import { hashLeaf } from "./merkle";

export const hashSchema = z.string().regex(/^[0-9a-f]{64}$/);
export const signatureSchema = z.string().regex(/^[0-9a-f]{128}$/);

export const checkpointSchema = z.strictObject({
  workspaceId: z.string(),
  size: z.int().min(1).describe("How many leaves the log had."),
  root: hashSchema,
  at: z.iso.datetime(),
  key: hashSchema.describe("The Ed25519 public key that signed it, in hex."),
  signature: signatureSchema,
});
export type Checkpoint = z.output<typeof checkpointSchema>;

export const rotationSchema = z.strictObject({
  oldKey: hashSchema,
  newKey: hashSchema,
  at: z.iso.datetime(),
  oldSignature: signatureSchema,
  newSignature: signatureSchema,
});
export type Rotation = z.output<typeof rotationSchema>;

export function leafHashOf({ workspaceId, journalId, seq, hash }: ChainTip): string {
  return hashLeaf(JSON.stringify(["reins.leaf.v1", workspaceId, journalId, seq, hash]));
}

export function checkpointText({ workspaceId, size, root, at }: Omit<Checkpoint, "key" | "signature">): string {
  return JSON.stringify(["reins.checkpoint.v1", workspaceId, size, root, at]);
}

export function rotationText({ oldKey, newKey, at }: Pick<Rotation, "oldKey" | "newKey" | "at">): string {
  return JSON.stringify(["reins.rotation.v1", oldKey, newKey, at]);
}

export const exportText = (digest: string): string => JSON.stringify(["reins.export.v1", digest]);

/** The 32 bytes of an Ed25519 key's public half, in hex. */
export function publicHexOf(key: KeyObject): string {
  return Buffer.from(key.export({ format: "jwk" }).x ?? "", "base64url").toString("hex");
}

export function signText(key: KeyObject, text: string): string {
  return sign(null, Buffer.from(text), key).toString("hex");
}

export function isSignedBy(publicHex: string, text: string, signature: string): boolean {
  const x = Buffer.from(publicHex, "hex").toString("base64url");
  const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
  return verify(null, Buffer.from(text), key, Buffer.from(signature, "hex"));
}

export function signCheckpoint(key: KeyObject, unsigned: Omit<Checkpoint, "key" | "signature">): Checkpoint {
  return { ...unsigned, key: publicHexOf(key), signature: signText(key, checkpointText(unsigned)) };
}

/** Signed by both keys, so that whoever trusts either can trust the other. */
export function signRotation(old: KeyObject, next: KeyObject, at: Date): Rotation {
  const rotation = { oldKey: publicHexOf(old), newKey: publicHexOf(next), at: at.toISOString() };
  const text = rotationText(rotation);
  return { ...rotation, oldSignature: signText(old, text), newSignature: signText(next, text) };
}
