import { clock } from "@/lib/base/clock";
import type { Transaction } from "@/lib/db/client";
import type { WorkspaceChange } from "@/lib/journal/change-workspace";
import type { Grant } from "@/lib/journal/events/calls";
import type { RunCreated } from "@/lib/journal/events/run";
import type { WorkspaceEvent } from "@/lib/journal/events/workspace";
import { ERASURE_TYPE } from "../export/format";
import { keepRecords } from "./keep-records";

type By = WorkspaceEvent["data"]["by"];

const ERASED_TITLE = "(erased)";

/** For each session, the unerased sessions that were forked from it or that repeat it in a regression run. */
export type Forks = ReadonlyMap<string, string[]>;

export async function readForks(tx: Transaction, workspaceId: string): Promise<Forks> {
  const rows = await tx.$queryRaw<{ payload: string }[]>`
    SELECT e.payload FROM "Run" r JOIN "Event" e ON e."journalId" = r.id AND e.seq = 1
    WHERE r."workspaceId" = ${workspaceId} AND r.origin IN ('fork', 'regression') AND e.payload IS NOT NULL`;
  const links = rows.flatMap(({ payload }) => {
    const { sessionId, origin } = JSON.parse(payload) as RunCreated;
    if ("recorded" in origin) return [{ sessionId, runId: origin.recorded.runId }];
    return origin.kind === "fork" ? [{ sessionId, runId: origin.head.runId }] : [];
  });
  const sources = await tx.$queryRaw<{ id: string; sessionId: string }[]>`
    SELECT id, "sessionId" FROM "Run" WHERE id = ANY (${links.map(({ runId }) => runId)})`;
  const sessionOf = new Map(sources.map(({ id, sessionId }) => [id, sessionId]));
  const groups = Map.groupBy(links, ({ runId }) => sessionOf.get(runId) ?? "");
  return new Map([...groups].map(([source, forks]) => [source, forks.map(({ sessionId }) => sessionId)]));
}

/** A session with its forks, and theirs. A fork continues its source's conversation, so they are erased together. */
export function withForks(sessionId: string, forks: Forks): string[] {
  const family = new Set([sessionId]);
  for (const id of family) for (const fork of forks.get(id) ?? []) family.add(fork);
  return [...family];
}

/** A grant without its arguments would cover more than was granted, so it ends with them. */
async function eraseGrants(
  { tx, record }: WorkspaceChange,
  by: By,
  where: { workspaceId: string; sessionId: { in: string[] } },
): Promise<void> {
  const now = clock.date();
  for (const { id, document, revokedAt, expiresAt } of await tx.grant.findMany({ where })) {
    const grant = JSON.parse(document) as Grant;
    const names = Object.keys(grant.args ?? {});
    // Names below the top level can be content, such as the keys of a map.
    const free = grant.free?.filter((path) => path.lastIndexOf("/") === 0);
    if (names.length === 0 && free?.length === grant.free?.length) continue;
    const ends = !revokedAt && expiresAt > now;
    const args = Object.fromEntries(names.map((name) => [name, ERASED_TITLE]));
    await tx.grant.update({
      where: { id },
      data: { document: JSON.stringify({ ...grant, args, free }), ...(ends && { revokedAt: now }) },
    });
    if (ends) record({ type: "grant.revoked", data: { by, target: { kind: "grant", id, name: grant.tool } } });
  }
}

/** Removes the content of these sessions, whose runs have all ended, from the journal and from every row that copies it. */
export async function eraseSessions(
  change: WorkspaceChange,
  workspaceId: string,
  sessions: string[],
  { by, reason }: { by: By; reason?: string },
): Promise<string[]> {
  const { tx, record } = change;
  const ofSessions = { workspaceId, sessionId: { in: sessions } };
  const runs = (await tx.run.findMany({ where: ofSessions, select: { id: true }, orderBy: { id: "asc" } })).map(
    ({ id }) => id,
  );
  const ofRuns = `"workspaceId" = $1 AND "runId" = ANY ($2)`;

  await keepRecords(tx, workspaceId, runs);
  // A vote holds no content: only who decided what about which tool.
  await tx.$executeRaw`
    UPDATE "Event" SET payload = NULL, salt = NULL
    WHERE "journalId" = ANY (${runs}) AND type NOT IN ('approval.voted', 'approval.vote_withdrawn') AND payload IS NOT NULL`;
  await tx.run.updateMany({
    where: ofSessions,
    data: { title: ERASED_TITLE, reason: null, requestHash: null, endUserId: null },
  });
  for (const sql of [
    // The name of a tool that does not exist is the model's own text.
    `UPDATE "Invocation" SET "needsPerson" = false, tool = CASE WHEN status = 'invalid' THEN '${ERASED_TITLE}' ELSE tool END
      WHERE ${ofRuns} AND ("needsPerson" OR status = 'invalid')`,
    `DELETE FROM "LiveOutput" WHERE ${ofRuns}`,
    `UPDATE "Review" SET note = NULL, salt = NULL WHERE ${ofRuns}`,
    `UPDATE "Delivery" SET reason = NULL WHERE ${ofRuns} AND reason IS NOT NULL`,
    `UPDATE "ManagedSession" SET "retiredReason" = '${ERASED_TITLE}' WHERE ${ofRuns} AND "retiredReason" IS NOT NULL`,
    `UPDATE "ManagedDelivery" SET sha256 = '' WHERE "sessionId" IN (SELECT id FROM "ManagedSession" WHERE ${ofRuns})`,
  ]) {
    await tx.$executeRawUnsafe(sql, workspaceId, runs);
  }
  await tx.blob.deleteMany({ where: ofSessions });
  await tx.memory.deleteMany({ where: ofSessions });
  await tx.regressionCase.deleteMany({ where: ofSessions });
  await eraseGrants(change, by, ofSessions);
  await tx.session.updateMany({
    where: { workspaceId, id: { in: sessions } },
    data: { erasedAt: clock.date(), key: null, endUserId: null },
  });
  // Only now, when the sessions' rows are locked, can no further digest be stored.
  await tx.sessionDigest.deleteMany({ where: ofSessions });

  const [first = ""] = sessions;
  record({
    type: ERASURE_TYPE,
    data: {
      by,
      target: { kind: "session", id: first, name: first },
      after: { sessions, runs, ...(reason && { reason }) },
    },
  });
  return runs;
}
