import { RUN_LIMITS } from "@/lib/base/limits/runs";
import type { Deployment } from "../support/deployment";

export type Takeovers = ReturnType<typeof watchTakeovers>;

/** Notes the longest that a run has gone without a sign of life from its holder, and which run that was. */
export function watchTakeovers({ sql }: Deployment) {
  const slowest = { usual: { ms: 0, run: "" }, amidSilence: { ms: 0, run: "" } };
  let [silences, suspensions, resumedAt] = [0, 0, 0];
  return {
    slowest,
    async look(): Promise<void> {
      if (suspensions > 0) return;
      const kind = silences > 0 ? "amidSilence" : "usual";
      const [orphan] = await sql<{ ms: number; run: string }>(
        `SELECT concat_ws(' ', id, title) AS run,
           extract(epoch FROM now() - greatest("leaseUntil", $1))::float8 * 1000 + ${RUN_LIMITS.leaseMs} AS ms
         FROM "Run" WHERE "wakeAt" <= now() AND "leaseUntil" IS NOT NULL ORDER BY "leaseUntil" LIMIT 1`,
        [new Date(resumedAt)],
      );
      if (orphan && orphan.ms > slowest[kind].ms) slowest[kind] = orphan;
    },
    /** While the database refuses writes, nobody can take a lease. One that lapses then counts as lapsed at the end. */
    suspend(): Disposable {
      suspensions++;
      return { [Symbol.dispose]: () => void (suspensions--, (resumedAt = Date.now())) };
    },
    /** A silent link can hold a run's lock until it is replaced, so these takeovers have that aim. */
    amidSilence(): Disposable {
      silences++;
      return { [Symbol.dispose]: () => void (silences--, (resumedAt = Date.now())) };
    },
  };
}
