// Every run in a process is taken over when it dies, and only one of them is to blame. So runs that this keeps
// happening to are tried in small groups, then one at a time, and the one that still takes its process down is ended.
import { TAKEOVER_LIMITS } from "@/lib/base/limits/takeovers";
import { log } from "@/lib/base/log";
import { processWide } from "@/lib/base/process-wide";
import { Room } from "@/lib/base/room";
import type { Lease } from "../lease";
import { setStrikes } from "../strikes";
import { cancelChildrenOf } from "./cancel";
import { endUnopened } from "./end-unopened";

const { suspectStrikes, strikesAtWork, suspectsAtOnce, aloneStrikes, endingStrikes } = TAKEOVER_LIMITS;

const REASON = `The process that advanced this run kept dying or freezing, also when no other suspect was beside it. The run reached the limit of ${endingStrikes} strikes (endingStrikes), and is not tried again. The server's log may have the cause, for whoever operates it.`;

// All suspects queue under one name, and one name gets half of a room.
const places = processWide("suspects", () => new Room(2 * suspectsAtOnce));

export function isSuspect({ strikes = 0 }: Lease): boolean {
  return strikes >= suspectStrikes;
}

/** The place of each suspect that is being tried. */
const trials = new WeakMap<Lease, Disposable>();

/** A dead process writes nothing, so the strikes that its death would give are written ahead. */
function stake(lease: Lease, strikes: number): Promise<boolean> {
  return setStrikes(lease, (lease.strikes ?? 0) + strikes);
}

/** Waits for a model or a tool. A death meanwhile is more likely a restart, an outage or another run's doing. */
export function resting(lease: Lease, steps: number, pause: () => Promise<void>): Promise<void> {
  const place = trials.get(lease);
  if (place && steps <= (lease.steps ?? 0)) return restOnTrial(lease, pause);
  // A step has cleared it, so the next suspect can have its place.
  place?.[Symbol.dispose]();
  return pause();
}

async function restOnTrial(lease: Lease, pause: () => Promise<void>): Promise<void> {
  await stake(lease, 1);
  await pause();
  await stake(lease, strikesAtWork);
}

/** Has a suspect advanced when its turn comes, or else ends it. */
export async function trySuspect(
  lease: Lease,
  stop: AbortSignal | undefined,
  advance: () => Promise<void>,
): Promise<void> {
  const { workspaceId, runId, strikes = 0 } = lease;
  if (strikes >= endingStrikes) {
    log.error({ runId, strikes }, "A run is ended, because the processes that held it kept dying");
    await endUnopened(workspaceId, runId, { stopReason: "errors", reason: REASON }, { leaseEpoch: lease.epoch });
    return cancelChildrenOf({ workspaceId }, runId);
  }
  using place = await places.take("", strikes >= aloneStrikes ? suspectsAtOnce : 1, stop).catch(() => undefined);
  if (!place || !(await stake(lease, strikesAtWork))) return;
  trials.set(lease, place);
  log.warn({ runId, strikes }, "A run is tried again after the processes that held it died");
  await advance();
}
