import { setTimeout as sleep } from "node:timers/promises";
import { LINK_LIMITS } from "@/lib/base/limits/runners";

/**
 * Sends a call's output in order and at a bounded rate. When it falls behind it drops the oldest whole lines, since
 * the server could not mask half of a secret.
 */
export function liveOutput(send: (text: string) => Promise<unknown>): (text: string) => void {
  let waiting = "";
  let sending = false;

  async function drain(): Promise<void> {
    sending = true;
    while (waiting) {
      const text = waiting;
      waiting = "";
      // The result carries the output too, so a piece that is lost here is not sent again.
      await send(text).catch(() => undefined);
      await sleep(LINK_LIMITS.outputEveryMs);
    }
    sending = false;
  }

  return (text) => {
    waiting += text;
    if (waiting.length > LINK_LIMITS.outputChars) {
      waiting = waiting.slice(-LINK_LIMITS.outputChars).replace(/^[^\n]*/, "");
    }
    if (!sending) void drain();
  };
}
