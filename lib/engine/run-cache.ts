import { FairCache } from "@/lib/base/fair-cache";
import { SESSION_LIMITS } from "@/lib/base/limits/sessions";
import { processWide } from "@/lib/base/process-wide";

/** Holds folded runs and digests. A journal only grows, so what is here is never wrong, only behind. */
export const runCache = processWide(
  "runs",
  () => new FairCache(SESSION_LIMITS.cachedChars, SESSION_LIMITS.cacheIdleMs),
);

/** An entry's objects take room besides its text, and this also bounds their number. */
const ENTRY_CHARS = 25_000;

export const weightOf = (chars: number): number => ENTRY_CHARS + chars;
