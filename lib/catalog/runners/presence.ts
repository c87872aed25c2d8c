import { clock } from "@/lib/base/clock";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import type { Runner } from "@/lib/db/generated/client";

export function isOnline({ lastSeenAt, revokedAt }: Pick<Runner, "lastSeenAt" | "revokedAt">): boolean {
  return !revokedAt && lastSeenAt !== null && clock.now() - lastSeenAt.getTime() < RUN_LIMITS.runnerOfflineAfterMs;
}

/** It is stopping, so it takes no more calls, but it will still report on those that it has. */
export function isFinishing(
  { instanceId, lastSeenAt, leftAt }: Pick<Runner, "instanceId" | "lastSeenAt" | "leftAt">,
  now = clock.now(),
): boolean {
  return instanceId !== null && !lastSeenAt && !!leftAt && now - leftAt.getTime() < RUN_LIMITS.runnerOfflineAfterMs;
}
