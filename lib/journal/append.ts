import { RUN_LIMITS } from "@/lib/base/limits/runs";
import type { Prisma } from "@/lib/db/generated/client";
import { type Connection, statement } from "@/lib/db/sql";
import type { StoredEvent } from "./chain";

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

export type AppendResult = "ok" | "conflict" | "lease" | "authority";

const callAppend = statement<{ result: AppendResult }>("SELECT append_to_run($1, $2, $3, $4, $5, $6) AS result");

/** The one way to append to a run's journal: all of it in one statement, or nothing. */
export async function appendToRun(
  workspaceId: string,
  runId: string,
  { seq, leaseEpoch, authorityVersion }: Conditions,
  change: RunChange,
  connection?: Connection,
): Promise<AppendResult> {
  const json = JSON.stringify({ ...change, leaseMs: RUN_LIMITS.leaseMs });
  const [row] = await callAppend([workspaceId, runId, seq, leaseEpoch, authorityVersion, json], connection);
  return row?.result ?? "conflict";
}
