import { setTimeout as sleep } from "node:timers/promises";
import { NOTIFY_LIMITS } from "@/lib/base/limits/notify";
import { log } from "@/lib/base/log";
import { serverOutbound } from "@/lib/base/outbound/dispatcher";
import { Wakeup } from "@/lib/base/wakeup";
import { findApp, secretsOf, type SlackApp } from "./app";
import { pressOf } from "./buttons";
import { handlePress } from "./press";
import { clientOptions, failureOf, SILENT } from "./web-api";

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 60_000;

interface Envelope {
  ack: () => Promise<void>;
  body: unknown;
}

async function receive(appKey: string, { ack, body }: Envelope): Promise<void> {
  const press = pressOf(body);
  const app = press && (await findApp(press.binding.channelId));
  // A connection vouches only for the channels of its own app.
  const handled = press && app?.appKey === appKey ? await handlePress(app, press) : undefined;
  // The press counts, whether or not Slack hears that it arrived.
  if (!handled || handled.settled) await ack().catch(() => undefined);
  await handled?.told;
}

/** Holds one connection until it ends. Throws if none could be made. */
async function connect(
  app: SlackApp,
  appToken: string,
  signal: AbortSignal,
  presses: Set<Promise<void>>,
): Promise<void> {
  const { SocketModeClient } = await import("@slack/socket-mode");
  const client = new SocketModeClient({
    appToken,
    logger: SILENT,
    clientOptions: clientOptions(app),
    dispatcher: serverOutbound().general,
    // When its own attempt to reconnect meets a network fault, the library throws where nobody can catch it.
    autoReconnectEnabled: false,
  });
  client.on("interactive", (envelope: Envelope) => {
    const handling = receive(app.appKey, envelope)
      .catch((err: unknown) => log.error({ err }, "A press in Slack failed"))
      .finally(() => presses.delete(handling));
    presses.add(handling);
  });
  const ended = new Wakeup();
  client.on("disconnected", ended.notify);
  const greeting = setTimeout(ended.notify, 2 * NOTIFY_LIMITS.sendMs);
  const over = ended.wait(Infinity, signal);
  try {
    if (!(await Promise.race([client.start(), over]))) throw new Error("Slack sent no greeting.");
    clearTimeout(greeting);
    await over;
  } finally {
    clearTimeout(greeting);
    ended.notify();
    void client.disconnect();
  }
}

/** Keeps a Socket Mode connection open until `signal` aborts. Slack sends each press to just one of an app's connections. */
export async function listen(app: SlackApp, signal: AbortSignal): Promise<void> {
  const presses = new Set<Promise<void>>();
  let appToken: string | undefined;
  for (let failures = 0; !signal.aborted; ) {
    try {
      appToken ??= (await secretsOf(app)).appToken;
      await connect(app, appToken ?? "", signal, presses);
      failures = 0;
    } catch (error) {
      failures++;
      const reason = error ? failureOf(error).reason : "The connection closed before Slack's greeting.";
      if (!signal.aborted) log.warn({ channelId: app.id, reason }, "Socket Mode could not connect");
    }
    await sleep(Math.min(FIRST_RETRY_MS * 2 ** failures, LONGEST_RETRY_MS), undefined, { signal }).catch(
      () => undefined,
    );
  }
  await Promise.all(presses);
}
