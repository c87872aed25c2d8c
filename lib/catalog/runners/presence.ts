import { clock } from "@/lib/base/clock";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import type { Runner } from "@/lib/db/generated/client";

export function isOnline({ lastSeenAt, revokedAt }: Pick<Runner, "lastSeenAt" | "revokedAt">): boolean {
  return !revokedAt && lastSeenAt !== null && clock.now() - lastSeenAt.getTime() < RUN_LIMITS.runnerOfflineAfterMs;
}
