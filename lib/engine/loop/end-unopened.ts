import { clock } from "@/lib/base/clock";
import { AppError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { db } from "@/lib/db/client";
import type { Invocation, Prisma, Run } from "@/lib/db/generated/client";
import { publish } from "@/lib/db/live";
import { statement } from "@/lib/db/sql";
import { appendToRun, type RunChange } from "@/lib/journal/append";
import { chain, GENESIS_HASH } from "@/lib/journal/chain";
import type { RunEventData, RunEventType } from "@/lib/journal/events";
import type { Author } from "@/lib/journal/events/people";
import { readEventsAt } from "@/lib/journal/read";
import { changeKeyOf } from "@/lib/state/repeats";
import { readVersions } from "../act-on-run";
import type { Stop } from "../stops";

const ATTEMPTS = 20;

type NewEvent = { [Type in RunEventType]: { type: Type; data: RunEventData[Type] } }[RunEventType];

const selectHash = statement<{ hash: string }>(
  `SELECT encode(hash, 'hex') AS hash FROM "Event" WHERE "journalId" = $1 AND seq = $2`,
);

/** As `withdrawCalls` and `giveUp` would have it. */
function closing({ id, status, effect, venue, attempts }: Invocation, reason: string): [status: string, NewEvent] {
  if (status === "pending" || venue === "person")
    return ["withdrawn", { type: "call.closed", data: { id, status: "withdrawn", reason } }];
  if (effect !== "read") return ["unknown", { type: "call.unknown", data: { id, reason } }];
  const data = { id, attempt: attempts, status: "failed", text: reason, source: { kind: "reins" } } as const;
  return ["failed", { type: "call.evidence", data }];
}

/** So that an equal change asks people. A call whose own event cannot be read has no key to be recognized by. */
async function doubtOf({ id, workspaceId, runId, seq }: Invocation): Promise<Prisma.DoubtCreateManyInput[]> {
  try {
    const event = (await readEventsAt(workspaceId, [[runId, seq]]))(runId, seq);
    if (event?.type !== "call.frozen") return [];
    return [{ invocationId: id, workspaceId, runId, key: changeKeyOf(event.data), happened: false }];
  } catch (error) {
    if (error instanceof SyntaxError) return [];
    throw error;
  }
}

async function endingOf(run: Run, stop: Stop, by: Author | undefined): Promise<RunChange> {
  const { id: runId, workspaceId, steps, inputTokens, outputTokens, costUsd, unpriced } = run;
  const at = clock.date();
  const cancelled = stop.stopReason === "cancelled";
  const events: NewEvent[] = cancelled ? [{ type: "run.cancelling", data: { by } }] : [];
  const open = await db().invocation.findMany({
    where: { workspaceId, runId, status: { in: ["pending", "running"] } },
    orderBy: { seq: "asc" },
  });
  const invocations = open.map((row) => {
    const [status, event] = closing(row, stop.reason ?? "The run was cancelled.");
    const needsPerson = status === "unknown" && row.venue !== "client";
    return { ...row, status, needsPerson, resultSeq: run.seq + events.push(event), settledAt: at };
  });
  const verification = run.verification === "none" ? "none" : "unverified";
  events.push({ type: "run.ended", data: { ...stop, verification } });

  const idsOf = (...statuses: string[]): string[] =>
    invocations.filter(({ status }) => statuses.includes(status)).map(({ id }) => id);
  const approvals = await db().approval.findMany({ where: { invocationId: { in: idsOf("withdrawn") } } });
  const doubts: Prisma.DoubtCreateManyInput[] = [];
  for (const row of invocations) if (row.status === "unknown") doubts.push(...(await doubtOf(row)));
  const notices = [
    ...idsOf("unknown").map((subjectId) => ({ kind: "call.unknown", subjectId })),
    ...(!cancelled && run.origin === "trigger" ? [{ kind: "run.failed" }] : []),
  ];
  const [{ hash } = { hash: GENESIS_HASH }] = await selectHash([runId, run.seq]);
  return {
    at,
    events: chain(
      { workspaceId, journalId: runId, seq: run.seq, hash },
      events.map((event) => ({ ...event, at: at.getTime() })),
    ),
    run: {
      ...stop,
      seq: run.seq + events.length,
      status: cancelled ? "cancelled" : "failed",
      verification,
      steps,
      inputTokens,
      outputTokens,
      costUsd,
      unpriced,
      reservedUsd: 0,
      endedAt: at,
    },
    invocations,
    approvals: approvals.map(
      (row) => ({ ...row, status: "withdrawn", decidedAt: at }) as Prisma.ApprovalCreateManyInput,
    ),
    uncharged: idsOf("withdrawn", "failed"),
    doubts,
    notices: notices.map((notice) => ({ ...notice, id: newId("ntc"), workspaceId, runId, createdAt: at })),
  };
}

/** Ends a run from its rows alone, for when its journal cannot be read, or reading it takes the process down. */
export async function endUnopened(
  workspaceId: string,
  runId: string,
  stop: Stop,
  { by, leaseEpoch }: { by?: Author; leaseEpoch?: number },
): Promise<void> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const { authorityVersion } = await readVersions(workspaceId, runId);
    const run = await db().run.findUniqueOrThrow({ where: { id: runId } });
    if (run.endedAt) return;
    // A holder that has lost its lease still records what its calls bring back. One that finds its run ended does not.
    if (leaseEpoch === undefined)
      await db().run.update({ where: { id: runId }, data: { leaseEpoch: { increment: 1 } } });
    const change = { ...(await endingOf(run, stop, by)), sleep: { until: null, pokes: run.pokes } };
    const result = await appendToRun(workspaceId, runId, { seq: run.seq, leaseEpoch, authorityVersion }, change);
    if (result === "lease") return;
    if (result !== "ok") continue;
    publish(`run:${runId}`, { seq: run.seq + change.events.length, settled: true }, { urgent: true });
    if (run.endUserId) publish(`session:${run.sessionId}`, {});
    for (const changed of ["runs", "inbox"] as const) publish(`workspace:${workspaceId}`, { changed });
    return publish("wake", {});
  }
  throw new AppError("unavailable", "The run is changing too quickly. Try again.");
}
