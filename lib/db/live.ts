import { EventEmitter } from "node:events";
import type pg from "pg";
import { inInstallShare } from "@/lib/base/fair-share";
import { newId } from "@/lib/base/ids";
import { log } from "@/lib/base/log";
import { processWide } from "@/lib/base/process-wide";
import { noteStorageFault } from "./outage";
import { databaseUrl } from "./pool";
import { statement } from "./sql";
import { WatchedClient } from "./watched-client";

/**
 * Hints between processes, such as "this run has new events". They can be lost, so whoever waits for one also
 * looks at the database now and then. They are sent after the commit and in batches, because a NOTIFY inside a
 * transaction makes all such commits on the server take turns.
 */
export interface Topics {
  /** Some run, notice or job may be due. */
  wake: Record<string, never>;
  /** The database has just refused a write, because its disk is full or failing. */
  storageFault: Record<string, never>;
  [run: `run:${string}`]:
    | { seq: number; settled?: true }
    | { poked: true }
    | { delta: { step: number; kind: "text" | "reasoning"; text: string } }
    | { output: { invocationId: string; text: string; part: number } };
  /** Only for a session with an end user: it has changed, or a reply has grown by the text at `offset`. */
  [session: `session:${string}`]: { delta?: { runId: string; step: number; offset: number; text: string } };
  [workspace: `workspace:${string}`]: {
    changed: "configuration" | "runs" | "inbox" | "runners" | "triggers" | "deliveries";
  };
  [runner: `runner:${string}`]: Record<string, never>;
  /** A client of this gateway token has given up on the request whose id has this hash. */
  [token: `token:${string}`]: { cancelled: string };
}

const CHANNEL = "reins";
const BATCH_MS = 50;
const RECONNECT_MS = 1000;
/** PostgreSQL refuses a payload of 8000 bytes. */
const MAX_BATCH_BYTES = 7900;
/** The longest text that always fits in one hint, at six bytes for an escaped character. */
export const MAX_HINT_TEXT_CHARS = 1200;

interface Hub {
  id: string;
  emitter: EventEmitter;
  outgoing: string[];
  timer?: NodeJS.Timeout;
  sending: Promise<unknown>;
  listener?: pg.Client;
}

const hub = processWide<Hub>("live", () => ({
  id: newId("proc"),
  emitter: new EventEmitter().setMaxListeners(0).on("storageFault", noteStorageFault),
  outgoing: [],
  sending: Promise.resolve(),
}));

const notifyAll = statement(`SELECT pg_notify('${CHANNEL}', batch) FROM unnest($1::text[]) AS batch`);

export function publish<Topic extends keyof Topics>(topic: Topic, hint: Topics[Topic], { urgent = false } = {}): void {
  hub.emitter.emit(topic, hint);
  hub.outgoing.push(JSON.stringify([topic, hint]));
  if (urgent) clearTimeout(hub.timer);
  if (urgent || !hub.timer) hub.timer = setTimeout(flush, urgent ? 0 : BATCH_MS);
}

function flush(): void {
  hub.timer = undefined;
  const batches: string[][] = [];
  let room = 0;
  for (const hint of hub.outgoing.splice(0)) {
    const bytes = Buffer.byteLength(hint) + 1;
    if (bytes > room) {
      batches.push([]);
      room = MAX_BATCH_BYTES;
    }
    batches.at(-1)?.push(hint);
    room -= bytes;
  }
  // The number keeps PostgreSQL from merging equal batches, and the chain of promises keeps their order.
  const payloads = batches.map((hints, i) => `["${hub.id}",${i},${hints.join(",")}]`);
  hub.sending = hub.sending
    .then(() => inInstallShare(() => notifyAll([payloads])))
    .catch((err: unknown) => log.warn({ err }, "Live updates could not be sent"));
}

/** Gives the function that unsubscribes. All subscribers of a process share one database connection. */
export function subscribe<Topic extends keyof Topics>(
  topic: Topic,
  listener: (hint: Topics[Topic]) => void,
): () => void {
  listenForHints();
  hub.emitter.on(topic, listener);
  return () => hub.emitter.off(topic, listener);
}

export function listenForHints(): void {
  if (!hub.listener) listen();
}

function listen(): void {
  const client = new WatchedClient({ connectionString: databaseUrl() });
  hub.listener = client;
  let lost = false;
  function reconnect(): void {
    if (lost) return;
    lost = true;
    client.end().catch(() => undefined);
    setTimeout(() => hub.listener === client && listen(), RECONNECT_MS).unref();
  }
  client.on("error", reconnect).on("end", reconnect);
  client.on("notification", ({ payload = "[]" }) => {
    const [sender, , ...hints] = JSON.parse(payload) as [string, number, ...[string, unknown][]];
    if (sender !== hub.id) for (const [topic, hint] of hints) hub.emitter.emit(topic, hint);
  });
  client
    .connect()
    .then(() => client.query(`LISTEN ${CHANNEL}`))
    .catch(reconnect);
}

/** Sends what is still queued and stops listening. */
export async function closeLive(): Promise<void> {
  clearTimeout(hub.timer);
  if (hub.outgoing.length > 0) flush();
  hub.timer = undefined;
  const { listener } = hub;
  hub.listener = undefined;
  await Promise.all([hub.sending, listener?.end()]);
}
