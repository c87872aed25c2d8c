import { type KeyObject, sign, verify } from "node:crypto";
import type { ZodType } from "zod";
import type { Lookup, Permit, Signed } from "./protocol";

export function signForRunner(content: Permit | Lookup, privateKey: KeyObject): Signed {
  const payload = JSON.stringify(content);
  return { payload, signature: sign(null, Buffer.from(payload), privateKey).toString("base64") };
}

export interface Addressee {
  /** The server's public key, as PEM. */
  permitKey: string;
  runnerId: string;
  pollId: string;
}

/** Throws unless the server signed this for that runner, in answer to that poll. */
export function openSigned<Content extends Permit | Lookup>(
  schema: ZodType<Content>,
  { payload, signature }: Signed,
  { permitKey, runnerId, pollId }: Addressee,
): Content {
  if (!verify(null, Buffer.from(payload), permitKey, Buffer.from(signature, "base64"))) {
    throw new Error("A permit does not carry the server's signature.");
  }
  const content = schema.parse(JSON.parse(payload));
  if (content.runnerId !== runnerId) throw new Error("A permit was made for another runner.");
  if (content.pollId !== pollId) throw new Error("A permit was made for an earlier request.");
  return content;
}
