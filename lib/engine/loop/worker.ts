import { setMaxListeners } from "node:events";
import { currentShare } from "@/lib/base/fair-share";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { log } from "@/lib/base/log";
import { Wakeup } from "@/lib/base/wakeup";
import { subscribe } from "@/lib/db/live";
import { claimDueRuns, claimRun, type Lease } from "../lease";
import { RunSlots, takeRoom, webSlots } from "../run-slots";
import { type Scheduler, wakeWorkers, type Woken } from "../wake";
import { advance, type Slice } from "./advance";

const POLL_MS = 500;
/** Few at a time, so that several workers share a burst. */
const CLAIM_BATCH = 25;
const WORKER_SLICE_MS = 30_000;
const WEB_SLICE_MS = 5_000;

export interface Worker {
  /** Takes no more runs, lets tool calls under way come back, and gives up its leases. */
  stop: () => Promise<void>;
}

/** Advances runs as they fall due. Any number of workers can share a database. */
export function startWorker(): Worker {
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const active = new Set<Promise<void>>();
  const slots = new RunSlots(RUN_LIMITS.runsPerWorker);
  const wakeup = new Wakeup();

  async function advanceInSlot(lease: Lease): Promise<void> {
    using _slot = slots.take(lease.workspaceId);
    await advance(lease, { ms: WORKER_SLICE_MS, stop: stopping.signal });
    if (slots.open === 0) wakeup.notify();
  }

  async function claim(): Promise<void> {
    const fromReserve = slots.open === 0;
    const room = Math.min(CLAIM_BATCH, fromReserve ? slots.reserved : slots.open);
    if (room === 0) return;
    const leases = await claimDueRuns(room, fromReserve ? { each: 1, except: slots.sated() } : {});
    for (const lease of leases) {
      const advancing: Promise<void> = advanceInSlot(lease).then(() => void active.delete(advancing));
      active.add(advancing);
    }
    if (leases.length >= (fromReserve ? 1 : room)) wakeup.notify();
  }

  async function keepClaiming(): Promise<void> {
    while (!stopping.signal.aborted) {
      await claim().catch((err: unknown) => log.warn({ err }, "Due runs could not be claimed"));
      await wakeup.wait(POLL_MS, stopping.signal);
    }
  }

  const unsubscribe = subscribe("wake", wakeup.notify);
  const claiming = keepClaiming();
  return {
    async stop() {
      stopping.abort();
      unsubscribe();
      await claiming;
      await Promise.all(active);
    },
  };
}

/** Gives nothing if another process holds the run. One that this process has no room for is left to a worker. */
async function claimHere(
  runId: string,
  { stop, piggyback }: Pick<Slice, "stop" | "piggyback">,
): Promise<Lease | undefined> {
  using room = stop?.aborted ? undefined : takeRoom(currentShare());
  try {
    if (room) return await claimRun(runId);
    if (!piggyback) wakeWorkers();
  } catch (err) {
    log.warn({ err, runId }, "A run is left for a worker");
  }
  return undefined;
}

/** One short time slice for a run that a request has just woken, if nobody else holds it. Never throws. */
export async function advanceAfterRequest(
  { runId, piggyback, lease: given }: Woken,
  scheduler: Scheduler,
  stop?: AbortSignal,
): Promise<void> {
  const lease = given ?? (await claimHere(runId, { stop, piggyback }));
  using _slot = lease && webSlots.take(lease.workspaceId);
  if (lease) await advance(lease, { ms: WEB_SLICE_MS, stop, piggyback, scheduler });
  piggyback?.done();
}
