"use client";

import { useCallback, useEffect, useRef, useState } from "react";
import { getJson } from "@/components/shell/api";
import { useTabVisible } from "@/components/shell/changes";
import type { Excerpt, ExcerptQuery } from "@/lib/runs/queries/excerpt/excerpt";
import { EMPTY_JOURNAL, type RunJournal, parseItem, type JournalUpdate, withExcerpt, withItems } from "./journal";

export type StreamStatus = "connecting" | "live" | "reconnecting" | "finished";

/** Adds a part of the journal to what the page holds. */
export type LoadExcerpt = (query: ExcerptQuery) => Promise<void>;

/** Whatever arrives within this time is folded and drawn once. */
const BATCH_MS = 40;
const RETRY_MS = 1000;

/**
 * Loads a run's latest steps, and follows its journal from there. After any break it resumes from the last event, so
 * nothing is missed or repeated. The stream ends with the run, so it is read on whenever `endedSeq`, the last event of
 * an ended run, changes.
 */
export function useRunJournal(
  runId: string,
  endedSeq: number | undefined,
): { journal: RunJournal; connection: StreamStatus; load: LoadExcerpt } {
  const [journal, setJournal] = useState(EMPTY_JOURNAL);
  const [connection, setConnection] = useState<StreamStatus>("connecting");
  const latest = useRef(EMPTY_JOURNAL);
  const visible = useTabVisible();

  const load = useCallback<LoadExcerpt>(
    async (query) => {
      const search = new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]));
      const excerpt = await getJson<Excerpt>(`/runs/${runId}/excerpt?${search}`);
      // Of two first loads the later may begin past the end of the earlier, which would leave a gap.
      if (excerpt.totals && latest.current.state) return;
      latest.current = withExcerpt(latest.current, runId, excerpt);
      setJournal(latest.current);
    },
    [runId],
  );

  useEffect(() => {
    const isComplete = (): boolean => endedSeq !== undefined && (latest.current.state?.seq ?? 0) >= endedSeq;
    if (!visible || isComplete()) return undefined;
    let left = false;
    let source: EventSource | undefined;
    let batch: JournalUpdate[] = [];
    let flushing: ReturnType<typeof setTimeout> | undefined;
    let retry: ReturnType<typeof setTimeout> | undefined;

    function flush(): void {
      clearTimeout(flushing);
      flushing = undefined;
      latest.current = withItems(latest.current, batch);
      batch = [];
      setJournal(latest.current);
    }

    function onBreak(): void {
      source?.close();
      clearTimeout(retry);
      flush();
      if (left || latest.current.state?.ended) return;
      setConnection("reconnecting");
      retry = setTimeout(connect, RETRY_MS);
    }

    function connect(): void {
      if (left || isComplete()) return;
      const { state } = latest.current;
      if (!state) return void load({}).then(connect, onBreak);
      source?.close();
      source = new EventSource(`/api/v1/runs/${runId}/events?brief=true&cursor=${state.seq}`);
      source.addEventListener("open", () => setConnection("live"));
      source.addEventListener("error", onBreak);
      for (const kind of ["message", "delta", "output"] as const) {
        source.addEventListener(kind, ({ data }: MessageEvent<string>) => {
          batch.push(parseItem(kind, data));
          flushing ??= setTimeout(flush, BATCH_MS);
        });
      }
    }

    connect();
    // A socket does not always notice that the network has gone.
    window.addEventListener("offline", onBreak);
    return (): void => {
      left = true;
      window.removeEventListener("offline", onBreak);
      source?.close();
      clearTimeout(retry);
      clearTimeout(flushing);
    };
  }, [runId, visible, endedSeq, load]);

  return { journal, connection: journal.state?.ended ? "finished" : connection, load };
}
