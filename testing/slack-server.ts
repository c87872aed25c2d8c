import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { type WebSocket, WebSocketServer } from "ws";

export const SLACK = {
  botToken: "xoxb-test-bot-token",
  appToken: "xapp-test-app-token",
  signingSecret: "8f742231b10e8888abcd99",
};

// oxlint-disable-next-line typescript/no-explicit-any -- The fake must take whatever it is sent.
type Part = Record<string, any>;

export interface SlackMessage {
  ts: string;
  channel: string;
  text: string;
  blocks: Part[];
  thread_ts?: string;
  reply_broadcast?: string;
  user?: string;
}

function* partsOf(value: unknown): Generator<Part> {
  if (typeof value !== "object" || value === null) return;
  yield value;
  for (const inner of Object.values(value)) yield* partsOf(inner);
}

export const buttonsOf = ({ blocks }: SlackMessage) => [...partsOf(blocks)].filter(({ type }) => type === "button");

/** What a reader sees, a line for each text. */
export function wordsOf({ blocks }: SlackMessage) {
  const texts = [...partsOf(blocks)].filter(({ type }) => type === "plain_text" || type === "mrkdwn");
  const words = texts.map(({ text }) => text).join("\n");
  return words.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}

/** The bounds that Slack's types state, and the total at which it is reported to refuse. */
function faultOf(blocks: Part[]) {
  const isBad = (part: Part) =>
    (["plain_text", "mrkdwn"].includes(part.type) && (part.text.length < 1 || part.text.length > 3000)) ||
    (part.type === "header" && part.text.text.length > 150) ||
    (part.type === "button" && (part.text.text.length > 75 || part.value.length > 2000)) ||
    part.max_length > 3000 ||
    part.fields?.length > 10 ||
    part.fields?.some(({ text }: Part) => text.length > 2000);
  if (blocks.length > 50 || [...partsOf(blocks)].some(isBad)) return "invalid_blocks";
  return JSON.stringify(blocks).length > 13_000 ? "msg_blocks_too_long" : undefined;
}

/** As much of Slack's Web API and Socket Mode as Reins uses. Its one channel is C1, also known as #on-call. */
export async function startSlackServer(onMessage?: (method: string, message: SlackMessage) => void) {
  const [messages, whispers] = [[] as SlackMessage[], [] as SlackMessage[]];
  const [requests, acknowledged, faults] = [[] as string[], [] as string[], [] as string[]];
  const refusals: { status: number; retryAfter?: number }[] = [];
  let count = 0;

  function answer(method: string, token: string | undefined, form: Part): Part {
    const wanted = method === "apps.connections.open" ? SLACK.appToken : SLACK.botToken;
    if (token !== `Bearer ${wanted}`) return { error: "invalid_auth" };
    if (method === "apps.connections.open") return { url: `ws://127.0.0.1:${port}/link` };
    if (form.channel !== "C1" && !(form.channel === "#on-call" && method === "chat.postMessage"))
      return { error: "channel_not_found" };
    const ts = `1700000000.${100_000 + ++count}`;
    const message = { ts, ...form, channel: "C1", blocks: JSON.parse(form.blocks) } as SlackMessage;
    const error = faultOf(message.blocks);
    if (error) {
      faults.push(error);
      return { error };
    }
    if (method === "chat.postMessage") messages.push(message);
    else if (method === "chat.postEphemeral") whispers.push(message);
    else {
      const earlier = messages.find((posted) => posted.ts === form.ts);
      if (method !== "chat.update" || !earlier) return { error: "message_not_found" };
      Object.assign(earlier, message);
    }
    onMessage?.(method, message);
    return { channel: "C1", ts: message.ts };
  }

  const server = createServer(async (request, response) => {
    const form = Object.fromEntries(new URLSearchParams(await readText(request)));
    const method = request.url?.split("/").at(-1) ?? "";
    requests.push(method);
    const refusal = refusals.shift();
    if (refusal) return void response.writeHead(refusal.status, { "retry-after": refusal.retryAfter ?? 1 }).end();
    const body = answer(method, request.headers.authorization, form);
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ ok: !body.error, ...body }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;

  const links = new WebSocketServer({ server });
  links.on("connection", (socket) => {
    socket.on("message", (data: Buffer) => acknowledged.push(JSON.parse(data.toString()).envelope_id));
    socket.send(JSON.stringify({ type: "hello", num_connections: links.clients.size }));
  });

  /** What Slack reports when `user` presses a button, with `text` typed in the message's field. */
  function payloadOf(message: SlackMessage, action: string, user: string, text?: string) {
    const field = message.blocks.find(({ type }) => type === "input");
    const typed = field && {
      [field.block_id]: { [field.element.action_id]: { type: "plain_text_input", value: text ?? null } },
    };
    const pressed = buttonsOf(message).find(({ action_id }) => action_id === action);
    if (!pressed) throw new Error(`The message has no button ${action}.`);
    return {
      type: "block_actions",
      team: { id: "T1" },
      user: { id: user, username: user.toLowerCase(), team_id: "T1" },
      channel: { id: "C1" },
      container: { type: "message", message_ts: message.ts, channel_id: "C1" },
      state: { values: typed ?? {} },
      actions: [pressed],
    };
  }

  return {
    apiUrl: `http://127.0.0.1:${port}/api/`,
    /** As they stand now, without the replies in threads. */
    posts: () => messages.filter(({ thread_ts }) => !thread_ts),
    thread: ({ ts }: SlackMessage) => messages.filter(({ thread_ts }) => thread_ts === ts),
    /** Ephemeral messages. */
    whispers,
    requests,
    /** Why messages were refused as malformed. */
    faults,
    acknowledged,
    refuseNext: (status: number, retryAfter?: number) => refusals.push({ status, retryAfter }),
    sockets: () => [...links.clients],
    payloadOf,
    /** Gives the envelope's id. */
    sendOver(socket: WebSocket | undefined, payload: object) {
      const id = `envelope-${++count}`;
      socket?.send(JSON.stringify({ envelope_id: id, type: "interactive", accepts_response_payload: false, payload }));
      return id;
    },
    /** The request with which Slack would report it. */
    signed(payload: object, atMs: number, secret = SLACK.signingSecret) {
      const body = new URLSearchParams({ payload: JSON.stringify(payload) }).toString();
      const time = String(Math.floor(atMs / 1000));
      const signature = `v0=${createHmac("sha256", secret).update(`v0:${time}:${body}`).digest("hex")}`;
      const headers = {
        "content-type": "application/x-www-form-urlencoded",
        "x-slack-request-timestamp": time,
        "x-slack-signature": signature,
      };
      return { headers, body };
    },
    async close() {
      for (const socket of links.clients) socket.terminate();
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

export type SlackServer = Awaited<ReturnType<typeof startSlackServer>>;
