import { RUN_LIMITS } from "@/lib/base/limits/runs";
import type { Prisma } from "@/lib/db/generated/client";
import type { SqlConnection } from "@/lib/db/sql";
import type { StoredEvent } from "./chain";
import type { Room } from "./room";
import { type AppendResult, sendAlone, sendTogether } from "./send-append";

/** Everything that one commit writes for a run. */
export interface RunChange {
  at: Date;
  events: StoredEvent[];
  run: Partial<Prisma.RunCreateManyInput>;
  invocations?: Prisma.InvocationCreateManyInput[];
  approvals?: Prisma.ApprovalCreateManyInput[];
  charges?: Prisma.ChargeCreateManyInput[];
  /** Invocations whose charges no longer count. */
  uncharged?: string[];
  /** Invocations that a person resolved. Their charges are kept, in case a late answer says otherwise. */
  resolved?: { id: string; counts: boolean }[];
  room?: Room;
  doubts?: Prisma.DoubtCreateManyInput[];
  /** The append is refused if a change of another run with one of these keys is in doubt. */
  unlessInDoubt?: string[];
  /** Invocations that are no longer in doubt. */
  undoubted?: string[];
  /** Invocations in doubt whose repeat people have approved. */
  repeated?: string[];
  notices?: Prisma.NoticeCreateManyInput[];
  spentUsd?: number;
  /** Gives up the lease. The run is next due at `until`, or at once if it has been poked more often than `pokes`. */
  sleep?: { until: Date | null; pokes: number };
}

export interface Conditions {
  /** The journal's last event; 0 creates the run. */
  seq: number;
  /** Absent for an append from outside the loop, which also makes the run due. A new run is created with this lease. */
  leaseEpoch?: number;
  authorityVersion: number;
}

/** The one way to append to a run's journal: all of it in one statement, or nothing. */
export function appendToRun(
  workspaceId: string,
  runId: string,
  { seq, leaseEpoch, authorityVersion }: Conditions,
  change: RunChange,
  transaction?: SqlConnection,
): Promise<AppendResult> {
  const changeJson = JSON.stringify({ ...change, leaseMs: RUN_LIMITS.leaseMs });
  const locksCounters = Boolean(change.room ?? change.charges ?? change.uncharged ?? change.resolved);
  const append = { workspaceId, runId, seq, leaseEpoch, authorityVersion, changeJson, locksCounters };
  return transaction ? sendAlone(append, transaction) : sendTogether(append);
}
