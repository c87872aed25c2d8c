"use client";

import { useEffect, useEffectEvent, useSyncExternalStore } from "react";

export type Change = "configuration" | "runs" | "inbox" | "runners";

/** A busy workspace changes many times a second. Each listener hears of it at most this often. */
const THROTTLE_MS = 750;
const RETRY_MS = 3000;

/** Without a change, anything may have been missed. */
const listeners = new Set<(change?: Change) => void>();

function onVisibilityChange(listener: () => void): () => void {
  document.addEventListener("visibilitychange", listener);
  return () => document.removeEventListener("visibilitychange", listener);
}

/** Browsers allow six connections to a host over HTTP/1.1, so a tab in the background must hold no stream. */
export function useTabVisible(): boolean {
  return useSyncExternalStore(
    onVisibilityChange,
    () => !document.hidden,
    () => true,
  );
}

/** Keeps the tab's one stream of workspace changes open. */
export function useChangeStream(workspaceId: string): void {
  const visible = useTabVisible();
  useEffect(() => {
    if (!visible) return undefined;
    let source: EventSource;
    let retry: ReturnType<typeof setTimeout>;
    function connect(): void {
      source = new EventSource("/api/v1/changes");
      source.addEventListener("open", () => listeners.forEach((listener) => listener()));
      source.addEventListener("message", ({ data }: MessageEvent<Change>) =>
        listeners.forEach((listener) => listener(data)),
      );
      source.addEventListener("error", () => {
        // The browser retries a lost connection by itself, but not an error status from a proxy.
        if (source.readyState === EventSource.CLOSED) retry = setTimeout(connect, RETRY_MS);
      });
    }
    connect();
    return (): void => {
      source.close();
      clearTimeout(retry);
    };
  }, [visible, workspaceId]);
}

export function useOnChange(kinds: Change[], react: () => unknown): void {
  const onChange = useEffectEvent(react);
  const wanted = useEffectEvent((change: Change) => kinds.includes(change));
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let last = 0;
    function listener(change?: Change): void {
      if (timer || (change && !wanted(change))) return;
      timer = setTimeout(
        () => {
          timer = undefined;
          last = Date.now();
          onChange();
        },
        Math.max(0, last + THROTTLE_MS - Date.now()),
      );
    }
    listeners.add(listener);
    return (): void => {
      listeners.delete(listener);
      clearTimeout(timer);
    };
  }, []);
}
