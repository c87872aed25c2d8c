import { readSecrets, replaceSecrets } from "@/lib/access/secrets";
import type { Transaction } from "@/lib/db/client";

export type Credentials = Record<string, string>;
/** A value replaces the stored one, null removes it, and undefined keeps it. */
export type GivenCredentials = Record<string, string | null | undefined>;

export function mergeCredentials(stored: Credentials, given: GivenCredentials): Credentials {
  const merged = new Map(Object.entries(stored));
  for (const [name, value] of Object.entries(given)) {
    if (value === null) merged.delete(name);
    else if (value !== undefined) merged.set(name, value);
  }
  return Object.fromEntries(merged);
}

/** Secrets by name alone, for the journal and for diffs. */
export interface CredentialChange {
  changed: string[];
  before: { secrets?: Record<string, "stored"> };
  after: { secrets?: Record<string, "stored" | "new value"> };
}

/** With `discard`, only those given remain: a secret must never follow its owner to another origin. */
export async function putCredentials(
  tx: Transaction,
  workspaceId: string,
  ownerId: string,
  { given, discard }: { given: GivenCredentials; discard: boolean },
): Promise<CredentialChange> {
  const stored = await readSecrets(tx, { workspaceId, ownerId });
  const next = mergeCredentials(discard ? {} : stored, given);
  const changed = Object.keys({ ...stored, ...next }).filter((name) => stored[name] !== next[name]);
  if (changed.length > 0) await replaceSecrets(tx, { workspaceId, ownerId }, next);
  return {
    changed,
    before: named(stored, () => "stored"),
    after: named(next, (name) => (changed.includes(name) ? "new value" : "stored")),
  };
}

function named<State extends string>(
  secrets: Credentials,
  stateOf: (name: string) => State,
): { secrets?: Record<string, State> } {
  const names = Object.keys(secrets).toSorted();
  return names.length > 0 ? { secrets: Object.fromEntries(names.map((name) => [name, stateOf(name)])) } : {};
}

/** The names of the secrets that each owner has, without decrypting any. */
export async function secretNamesByOwner(tx: Transaction, workspaceId: string): Promise<Map<string, string[]>> {
  const rows = await tx.secret.findMany({
    where: { workspaceId },
    select: { ownerId: true, name: true },
    orderBy: { name: "asc" },
  });
  const groups = Map.groupBy(rows, (row) => row.ownerId);
  return new Map([...groups].map(([ownerId, owned]) => [ownerId, owned.map((row) => row.name)]));
}
