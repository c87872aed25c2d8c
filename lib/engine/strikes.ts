import { TAKEOVER_LIMITS } from "@/lib/base/limits/takeovers";
import { statement } from "@/lib/db/sql";

/**
 * Part of every claim. A lease that has lapsed was not given up, so its holder died. A suspect's further strikes are
 * written ahead by its trial, so it gets none for a death while it only waited for one.
 */
export const COUNT_STRIKES = `"claimedAtStep" = r.steps, strikes = CASE
  WHEN r."leaseUntil" IS NULL THEN 0
  WHEN r.steps > r."claimedAtStep" THEN 1
  WHEN r.strikes < ${TAKEOVER_LIMITS.suspectStrikes} THEN r.strikes + 1
  ELSE r.strikes END`;

const update = statement(`UPDATE "Run" SET strikes = $3 WHERE id = $1 AND "leaseEpoch" = $2 RETURNING id`);

/** Gives false if another process holds the run by now. */
export async function setStrikes(
  { runId, epoch }: { runId: string; epoch: number },
  strikes: number,
): Promise<boolean> {
  return (await update([runId, epoch, strikes])).length > 0;
}
