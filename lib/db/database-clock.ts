import type pg from "pg";
import { clock } from "@/lib/base/clock";
import { processWide } from "@/lib/base/process-wide";
import { steadyTime } from "@/lib/base/steady-time";

const state = processWide("database-clock", () => ({ leadMs: 0 }));

/** Unlike `clock`, tests do not move it, so it agrees with `now()` in SQL. */
export const databaseTime = (): number => steadyTime() + state.leadMs;

/**
 * Sets `clock` by the database's. The server read its clock at some moment between the question and the answer, so ours
 * moves only if it lies outside that span, and only to its edge. A slow answer therefore does no harm.
 */
export async function readDatabaseClock(client: pg.ClientBase): Promise<void> {
  const askedAt = steadyTime();
  const { rows } = await client.query<{ ms: string }>("SELECT extract(epoch FROM clock_timestamp()) * 1000 AS ms");
  const theirs = Number(rows[0]?.ms);
  state.leadMs = Math.min(Math.max(state.leadMs, theirs - steadyTime()), theirs - askedAt);
  clock.follow(databaseTime);
}
