import { clock } from "@/lib/base/clock";
import { NOTIFY_LIMITS } from "@/lib/base/limits/notify";
import { log } from "@/lib/base/log";
import { inTurnOf } from "@/lib/base/turns";
import { subscribe } from "@/lib/db/live";
import { statement } from "@/lib/db/sql";
import { deliver, type Transmit } from "./deliver";
import { keepLooking, type Lanes } from "./lanes";
import { drainNotices, workspacesWithNotices } from "./outbox";
import { transmit } from "./transmit";
import { watchBudgets } from "./watch-budgets";

const selectDue = statement<{ workspaceId: string; channelId: string | null; kind: string | null; due: number }>(`
  SELECT d."workspaceId", d."channelId", c.kind, count(*)::int AS due
  FROM "Delivery" d LEFT JOIN "Channel" c ON c.id = d."channelId" WHERE d."dueAt" <= $1 GROUP BY 1, 2, 3`);

const leaseNext = statement<{ id: string }>(`
  UPDATE "Delivery" SET "dueAt" = $4 WHERE id = (
    SELECT id FROM "Delivery" WHERE "workspaceId" = $1 AND "channelId" IS NOT DISTINCT FROM $2 AND "dueAt" <= $3
    ORDER BY "dueAt", id LIMIT 1 FOR UPDATE SKIP LOCKED)
  RETURNING id`);

/** Begins to send what is due. Each channel has lanes of its own, so it delays only itself. */
export async function sendDue(lanes: Lanes, send: Transmit): Promise<void> {
  for (const { workspaceId, channelId, kind, due } of await selectDue([clock.date()])) {
    async function sendNext(): Promise<boolean> {
      const until = new Date(clock.now() + NOTIFY_LIMITS.leaseMs);
      const [leased] = await leaseNext([workspaceId, channelId, clock.date(), until]);
      if (leased) await deliver(leased.id, send);
      return leased !== undefined;
    }
    // People read a Slack channel in order.
    const count = kind === "slack" ? 1 : NOTIFY_LIMITS.parallelSends;
    for (let i = 0, started = 0; i < count && started < due; i++)
      if (lanes.start(`${channelId ?? workspaceId} ${i}`, () => inTurnOf(workspaceId, sendNext))) started++;
  }
}

/** Turns notices and budgets' warnings into deliveries, and sends those. */
export function startOutbox(send: Transmit = transmit): { stop(): Promise<void> } {
  let running = true;
  const looking = keepLooking(async (lanes, lookAgain) => {
    await watchBudgets().catch((err: unknown) => log.warn({ err }, "Spend could not be added to the budgets"));
    for (const workspaceId of await workspacesWithNotices()) {
      // A lane for each workspace, so that one's backlog of notices delays no other's.
      const drain = (): Promise<void> => drainNotices(workspaceId, () => sendDue(lanes, send).then(() => running));
      if (!lanes.start(`${workspaceId} notices`, () => inTurnOf(workspaceId, drain).then(() => false))) lookAgain();
    }
    await sendDue(lanes, send);
  });
  const unsubscribe = subscribe("wake", looking.hint);
  return {
    stop() {
      running = false;
      unsubscribe();
      return looking.stop();
    },
  };
}
