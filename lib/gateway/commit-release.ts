import { clock } from "@/lib/base/clock";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { isOutage, untilWritten } from "@/lib/db/outage";
import { statement } from "@/lib/db/sql";
import { type Acted, actOnRun } from "@/lib/engine/act-on-run";
import type { UnitOfWork } from "@/lib/engine/unit-of-work";
import { recordOutcome } from "@/lib/gate/outcome";
import { answerWith, type Querying } from "@/lib/gate/queries";
import type { RunEvent } from "@/lib/journal/events";
import type { Client } from "./client";

const selectEvent = statement(`SELECT FROM "Event" WHERE "journalId" = $1 AND seq = $2 AND hash = decode($3, 'hex')`);

/** Goes by the hash, since another request for the same call may have committed the very same events. */
async function wasCommitted({ state, hash }: UnitOfWork): Promise<boolean> {
  return hash !== undefined && (await untilWritten(() => selectEvent([state.id, state.seq, hash]))).length > 0;
}

function recordUnreleased(unit: UnitOfWork, events: readonly RunEvent[]): void {
  const text = "It was not released, because the connection to the database was lost just before.";
  for (const { type, data } of events) {
    if (type !== "call.dispatched" || data.venue.kind !== "client") continue;
    const { id: invocationId, attempt } = data;
    recordOutcome(unit, { invocationId, attempt, status: "failed", text, source: { kind: "reins" } });
  }
}

/**
 * Commits a decision that may release calls to their client. If the commit goes through and its answer is lost, they
 * are released all the same. If it is too late for that, they are recorded as failed, and do not become `unknown`.
 */
export async function commitRelease<Decision>(
  client: Client,
  runId: string,
  gone: AbortSignal,
  decide: (unit: UnitOfWork) => Querying<Decision>,
): Promise<Acted<Decision>> {
  let tried: { unit: UnitOfWork; decision: Decision } | undefined;
  try {
    const { run, decision } = await actOnRun(client, runId, async (unit, queries) => {
      tried = { unit, decision: await answerWith(queries, decide(unit)) };
      return tried.decision;
    });
    return { state: run.state, decision };
  } catch (error) {
    if (!tried || !isOutage(error) || !(await wasCommitted(tried.unit))) throw error;
    const { state, events, now } = tried.unit;
    // A verdict lasts for as long as it would on its way to a runner.
    if (!gone.aborted && clock.now() <= now + RUN_LIMITS.runnerSendWithinMs) return { state, decision: tried.decision };
    await untilWritten(() => actOnRun(client, runId, (unit) => recordUnreleased(unit, events)));
    throw error;
  }
}
