import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "./job";

/** A stream that lasts longer is opened afresh, since it may have gone silent. */
const STREAM_MS = 15_000;
const RETRY_MS = 500;

/** The data of each server-sent event in the answer to one request. */
export async function* eventsOf({ deployment: { webs } }: Context, path: string, init: RequestInit) {
  const { url } = webs[Math.floor(Math.random() * webs.length)] ?? {};
  const response = await fetch(`${url}${path}`, { ...init, signal: AbortSignal.timeout(STREAM_MS) });
  if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
  let rest = "";
  for await (const chunk of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data: ")) yield line.slice("data: ".length);
  }
}

/** Tries until it works. Once the chaos run is over, it throws the last failure. */
export async function retry<Value>({ over }: Context, attempt: () => Promise<Value>): Promise<Value> {
  for (; ; await sleep(RETRY_MS)) {
    try {
      return await attempt();
    } catch (error) {
      if (over.aborted) throw error;
    }
  }
}
