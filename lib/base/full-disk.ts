import { setTimeout as sleep } from "node:timers/promises";

export const FULL_DISK_RETRY_MS = 500;

export function isDiskFull(error: unknown): boolean {
  return ["ENOSPC", "EDQUOT"].includes((error as NodeJS.ErrnoException | undefined)?.code ?? "");
}

/** For a write that follows an effect, whose result must not be lost over it. It is left undone if `signal` aborts. */
export async function writeWhenThereIsRoom(write: () => void, signal: AbortSignal): Promise<void> {
  for (;;) {
    try {
      return write();
    } catch (error) {
      if (!isDiskFull(error)) throw error;
      if (signal.aborted) return;
      await sleep(FULL_DISK_RETRY_MS);
    }
  }
}
