// A step writes only its own run's Spend row, so steps share no row. Workers add those to the totals soon after, and
// a budget's use is its total with the little that is not in it yet.
import { clock } from "@/lib/base/clock";
import { NOTIFY_LIMITS } from "@/lib/base/limits/notify";
import { statement } from "@/lib/db/sql";
import { noRehearsals } from "@/lib/state/origins";
import { type BudgetScope, dayOf } from "./scope";

/** Each budget that covers the run `r`. The SQL function `is_under_budget` must agree. */
const SCOPES = `LATERAL (
  SELECT '' AS "agentId", '' AS "endUserId"
  UNION SELECT a."agentId", e.id FROM "Run" a, (VALUES (''), (CASE WHEN ${noRehearsals("r")} THEN r."endUserId" END)) e(id)
  WHERE a.id = ANY (r.lineage) AND e.id IS NOT NULL) scope`;

/** Worded as the index "Spend_untotaled" is. */
const UNTOTALED = `(s.usd <> s."totaledUsd")::int = 1`;

/** OFFSET 0 keeps it one look-up for each row of `s`, whatever the planner expects. */
const ITS_RUN = `LATERAL (SELECT * FROM "Run" WHERE id = s."runId" OFFSET 0) r`;

export interface GrownTotal extends BudgetScope {
  workspaceId: string;
  /** The first day of its period, as YYYY-MM-DD. */
  since: string;
  usd: number;
  warnedAtUsd: number | null;
  /** One of the runs that added to it. */
  runId: string;
}

// It waits for no step's row, and takes the totals in one order, so it cannot deadlock.
const addSpend = statement<GrownTotal>(`
  WITH due AS (
    SELECT "runId", day, usd, usd - "totaledUsd" AS added FROM "Spend" s WHERE ${UNTOTALED}
    ORDER BY "workspaceId" DESC, day DESC LIMIT ${NOTIFY_LIMITS.spendBatch} FOR UPDATE SKIP LOCKED
  ), marked AS (
    UPDATE "Spend" s SET "totaledUsd" = due.usd FROM due WHERE s."runId" = due."runId" AND s.day = due.day
  ), sums AS (
    SELECT r."workspaceId", scope."agentId", scope."endUserId",
      CASE WHEN scope."endUserId" = '' THEN date_trunc('month', day::timestamp)::date ELSE day END AS since,
      sum(added) AS usd, max(r.id) AS "runId"
    FROM due s, ${ITS_RUN}, ${SCOPES} GROUP BY 1, 2, 3, 4
  ), grown AS (
    INSERT INTO "BudgetTotal" AS t ("workspaceId", "agentId", "endUserId", since, usd)
    SELECT "workspaceId", "agentId", "endUserId", since, usd FROM sums ORDER BY 1, 2, 3, 4
    ON CONFLICT ("workspaceId", "agentId", "endUserId", since) DO UPDATE SET usd = t.usd + excluded.usd
    RETURNING *)
  SELECT "workspaceId", "agentId", "endUserId", since::text, grown.usd, "warnedAtUsd", "runId"
  FROM grown JOIN sums USING ("workspaceId", "agentId", "endUserId", since)`);

/** Adds a batch of new spend to the totals, and gives those that grew. */
export function totalSpend(): Promise<GrownTotal[]> {
  return addSpend([]);
}

// Yesterday's stay, for a process whose clock is behind.
const deletePastDays = statement(`DELETE FROM "BudgetTotal" WHERE "endUserId" <> '' AND since < $1::date - 1`);

/** An end user's total names them, and is of no use after its day. */
export async function forgetPastDays(): Promise<void> {
  await deletePastDays([dayOf(clock.date())]);
}
