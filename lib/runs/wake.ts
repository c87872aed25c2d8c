import { processWide } from "@/lib/base/process-wide";
import { publish } from "@/lib/db/live";

const hook = processWide<{ advanceSoon?: (runId: string) => void }>("wake", () => ({}));

/** Lets a process that holds a request advance the runs that it wakes, instead of leaving them to a worker. */
export function advanceWokenRunsWith(advanceSoon: (runId: string) => void): void {
  hook.advanceSoon = advanceSoon;
}

/** Gets someone to advance a run that a commit has just made due. A worker would find it within a second anyway. */
export function wakeRun(runId: string): void {
  if (hook.advanceSoon) hook.advanceSoon(runId);
  else wakeWorkers();
}

export function wakeWorkers(): void {
  publish("wake", {}, { urgent: true });
}
