import { after } from "next/server";
import { settings } from "@/lib/base/settings";
import { shutdownSignal } from "@/lib/base/shutdown";
import { advanceWokenRunsWith, wakeWorkers } from "@/lib/runs/wake";
import { advanceAfterRequest } from "@/lib/runs/worker";

/** Has this web process give one time slice to each run that a request wakes, once the answer has been sent. */
export function advanceRunsAfterRequests(): void {
  if (!settings().advanceInWeb) return;
  advanceWokenRunsWith((runId) => {
    try {
      // A promise starts at once, where a function would wait for the answer, which may itself be waiting for the run.
      after(advanceAfterRequest(runId, shutdownSignal()));
    } catch {
      // Outside a request there is no `after`, and the slice that has begun simply runs on.
      wakeWorkers();
    }
  });
}
