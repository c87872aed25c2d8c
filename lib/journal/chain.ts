import { randomBytes } from "node:crypto";
import { sha256Hex } from "@/lib/base/hash";

export const JOURNAL_FORMAT = 1;

/** What the first event names as its previous hash. */
export const GENESIS_HASH = "0".repeat(64);

const SALT_BYTES = 16;

/** The end of a journal. A run's journal has the run's id, and a workspace's has the workspace's. */
export interface ChainTip {
  workspaceId: string;
  journalId: string;
  seq: number;
  hash: string;
}

/** An event as it is stored and exported. Hashes and the salt are lowercase hex; `at` is in milliseconds. */
export interface StoredEvent {
  seq: number;
  type: string;
  at: number;
  /** The exact text that was hashed. Null once erased, as is the salt. */
  payload: string | null;
  salt: string | null;
  payloadHash: string;
  hash: string;
}

export function hashPayload(salt: string, payload: string): string {
  return sha256Hex(salt + payload);
}

/** The hash of the event that follows `tip`. */
export function hashEvent(
  tip: ChainTip,
  { type, at, payloadHash }: Pick<StoredEvent, "type" | "at" | "payloadHash">,
): string {
  return sha256Hex(
    JSON.stringify([JOURNAL_FORMAT, tip.workspaceId, tip.journalId, tip.seq + 1, type, at, tip.hash, payloadHash]),
  );
}

/** Links events on to the end of a journal. */
export function chain(tip: ChainTip, events: readonly { type: string; at: number; data: object }[]): StoredEvent[] {
  const salts = randomBytes(SALT_BYTES * events.length);
  let end = tip;
  return events.map(({ type, at, data }, i) => {
    // JSON.stringify escapes NUL and lone surrogates, so any text can be stored.
    const payload = JSON.stringify(data);
    const salt = salts.toString("hex", i * SALT_BYTES, (i + 1) * SALT_BYTES);
    const payloadHash = hashPayload(salt, payload);
    end = { ...end, seq: end.seq + 1, hash: hashEvent(end, { type, at, payloadHash }) };
    return { seq: end.seq, type, at, payload, salt, payloadHash, hash: end.hash };
  });
}
