import { AUDIT_LIMITS } from "@/lib/base/limits/audit";
import { currentAuthority } from "@/lib/authority/authority";
import { holdsCredential } from "@/lib/catalog/embedded-secrets";
import { db } from "@/lib/db/client";
import { statement } from "@/lib/db/sql";
import type { StoredEvent } from "@/lib/journal/chain";
import type { RunEventData } from "@/lib/journal/events";
import type { WorkspaceEvent } from "@/lib/journal/events/workspace";
import { readEventsAt, readJournalPage } from "@/lib/journal/read";
import type { Checkpoint } from "../log/statements";
import { proveInclusion } from "../log/tree";
import { CONSULTED_TYPES, ERASURE_TYPE, keyOfTarget, type Line } from "./format";
import { neededBy } from "./needed";

/** A journal up to one of its leaves. */
export interface Sealed {
  journalId: string;
  seq: number;
  index: number;
}

const selectLeaf = statement<Sealed>(
  `SELECT "journalId", seq, index FROM "Leaf" WHERE "journalId" = $1 AND index < $2 ORDER BY index DESC LIMIT 1`,
);

const selectSession = statement<Sealed & { origin: string }>(`
  SELECT r.id AS "journalId", r.origin, leaf.seq, leaf.index
  FROM "Run" r JOIN "Run" root ON root.id = r.lineage[1],
    LATERAL (SELECT seq, index FROM "Leaf" WHERE "journalId" = r.id AND index < $3 ORDER BY index DESC LIMIT 1) leaf
  WHERE r."workspaceId" = $1 AND r."sessionId" = $2 AND ($4::int IS NULL OR root.position <= $4)
  ORDER BY root.position, r.id`);

const selectPlace = statement<{ sessionId: string; position: number }>(`
  SELECT root."sessionId", root.position FROM "Run" r JOIN "Run" root ON root.id = r.lineage[1]
  WHERE r."workspaceId" = $1 AND r.id = $2`);

/** A session's runs as the log had them at `size` leaves, after those of any session that it was forked from. */
export async function journalsOfSession(
  workspaceId: string,
  sessionId: string,
  size: number,
  throughPosition?: number,
): Promise<Sealed[]> {
  const runs = await selectSession([workspaceId, sessionId, size, throughPosition]);
  const fork = runs.find(({ origin }) => origin === "fork");
  const created = fork && (await readEventsAt(workspaceId, [[fork.journalId, 1]]))(fork.journalId, 1);
  if (created?.type !== "run.created" || created.data.origin.kind !== "fork") return runs;
  return [...(await journalsOfRun(workspaceId, created.data.origin.head.runId, size)), ...runs];
}

/** A run with its whole family, and all that came before it. */
export async function journalsOfRun(workspaceId: string, runId: string, size: number): Promise<Sealed[]> {
  const [place] = await selectPlace([workspaceId, runId]);
  return place ? journalsOfSession(workspaceId, place.sessionId, size, place.position) : [];
}

const WITHHELD = { payload: null, salt: null };

async function* journalLines(
  checkpoint: Checkpoint,
  { journalId, seq: through, index }: Sealed,
  withhold?: (event: StoredEvent) => Partial<Line<"event">> | undefined,
): AsyncGenerator<Line> {
  const limit = AUDIT_LIMITS.rowsPerRead;
  yield { kind: "journal", id: journalId };
  for (let after = 0; after < through; ) {
    const events = await readJournalPage(checkpoint.workspaceId, journalId, { after, through, limit });
    for (const event of events) yield { kind: "event", ...event, ...withhold?.(event) };
    // A gap is for the verifier to report.
    after = events.at(-1)?.seq ?? after + limit;
  }
  yield { kind: "seal", index, proof: await proveInclusion(index, checkpoint) };
}

/**
 * The whole workspace journal, so that nobody can leave out a removal or a tightening. An export of some `runs` withholds
 * the payloads that do not bear on them.
 */
export async function* workspaceLines(checkpoint: Checkpoint, runs?: readonly Sealed[]): AsyncGenerator<Line> {
  const [leaf] = await selectLeaf([checkpoint.workspaceId, checkpoint.size]);
  if (!leaf) throw new Error(`The log of ${checkpoint.workspaceId} has no leaf for its own journal.`);
  const { mask } = await currentAuthority(checkpoint.workspaceId);
  const runIds = runs?.map(({ journalId }) => journalId);
  const isNeeded = runIds && (await neededBy(checkpoint.workspaceId, runIds));
  yield* journalLines(checkpoint, leaf, ({ seq, type, payload }) => {
    if (payload === null) return undefined;
    if (type === ERASURE_TYPE) return !runIds || runIds.some((id) => payload.includes(id)) ? undefined : WITHHELD;
    if (runIds && !CONSULTED_TYPES.has(type)) return WITHHELD;
    const { target, before = {}, after = {} } = JSON.parse(payload) as WorkspaceEvent["data"];
    // An event may hold a value that has been stored as a secret since, or a key that an earlier release journalled.
    if (!CONSULTED_TYPES.has(type))
      return mask(payload) !== payload || [before, after].some(holdsCredential) ? WITHHELD : undefined;
    const about = keyOfTarget(target);
    return !isNeeded || isNeeded(seq, about) ? undefined : { ...WITHHELD, about };
  });
}

/** Runs that are checked together, and then whatever their planners were offered that `written` does not yet hold. */
export async function* sessionLines(
  checkpoint: Checkpoint,
  runs: readonly Sealed[],
  written: Set<string>,
): AsyncGenerator<Line> {
  const named = new Set<string>();
  yield { kind: "session" };
  for (const run of runs) {
    for await (const line of journalLines(checkpoint, run)) {
      if (line.kind === "event" && line.type === "planner.turn" && line.payload !== null)
        named.add((JSON.parse(line.payload) as RunEventData["planner.turn"]).offer);
      yield line;
    }
  }
  for (const hash of named) {
    if (written.has(hash)) continue;
    written.add(hash);
    const offer = await db().offer.findFirst({ where: { workspaceId: checkpoint.workspaceId, hash } });
    if (offer) yield { kind: "offer", hash, document: offer.document };
  }
}
