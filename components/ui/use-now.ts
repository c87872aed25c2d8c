"use client";

import { useSyncExternalStore } from "react";

const TICK_MS = 5000;

function subscribe(onTick: () => void): () => void {
  const timer = setInterval(onTick, TICK_MS);
  return () => clearInterval(timer);
}

/** The browser's time, to within a few seconds. Undefined on the server, whose clock and zone may differ. */
export function useNow(): number | undefined {
  return useSyncExternalStore(
    subscribe,
    () => Math.ceil(Date.now() / TICK_MS) * TICK_MS,
    () => undefined,
  );
}
