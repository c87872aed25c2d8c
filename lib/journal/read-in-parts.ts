import { MEMORY_LIMITS } from "@/lib/base/limits/memory";
import { statement } from "@/lib/db/sql";
import type { StoredEvent } from "./chain";

const { loadPageBytes, loadPageEvents } = MEMORY_LIMITS;

// PostgreSQL knows a payload's length without fetching it.
const selectPart = statement<StoredEvent & { bytes: number }>(`
  SELECT seq, type, (extract(epoch FROM at) * 1000)::float8 AS at, payload, encode(salt, 'hex') AS salt,
    encode("payloadHash", 'hex') AS "payloadHash", encode(hash, 'hex') AS hash, bytes
  FROM (
    SELECT *, (sum(coalesce(octet_length(payload), 0)) OVER (ORDER BY seq))::float8 AS bytes FROM "Event"
    WHERE "journalId" = $1 AND "workspaceId" = $2 AND seq > $3 AND seq <= $4 ORDER BY seq LIMIT ${loadPageEvents}) e
  WHERE bytes - coalesce(octet_length(payload), 0) < ${loadPageBytes} ORDER BY seq`);

/** A journal in parts of a few megabytes, none of them empty. A small one takes one query. */
export async function* readJournalInParts(
  workspaceId: string,
  journalId: string,
  { after = 0, through = 2 ** 31 - 1 }: { after?: number; through?: number } = {},
): AsyncGenerator<StoredEvent[]> {
  for (let seq = after; ; ) {
    const part = await selectPart([journalId, workspaceId, seq, through]);
    const last = part.at(-1);
    if (!last) return;
    yield part;
    if (last.bytes < loadPageBytes && part.length < loadPageEvents) return;
    seq = last.seq;
  }
}
