import { AsyncLocalStorage } from "node:async_hooks";
import { Readable } from "node:stream";
import { type FetchLike, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { AppError } from "@/lib/base/errors";
import { isJsonObject, jsonOrText } from "@/lib/base/json";
import { TOOL_LIMITS } from "@/lib/base/limits/tools";
import type { Outbound } from "@/lib/base/outbound/dispatcher";
import { toOutboundRequest, toResponse } from "@/lib/base/outbound/fetch";
import { type OutboundRequest, type OutboundResponse, readUpTo, send } from "@/lib/base/outbound/send";
import type { Attempt } from "../attempt";
import type { ErrorAnswer } from "../http/status-outcome";
import type { McpServerAddress } from "../types";
import { bodyWithRawResult, isEventStream } from "./raw-result";

/** The server answered a call with something other than 2xx. */
export class CallRefusedError extends Error {
  override readonly name = "CallRefusedError";
  readonly answer: ErrorAnswer;

  constructor(answer: ErrorAnswer) {
    super(`HTTP ${answer.status}`);
    this.answer = answer;
  }
}

// The SDK passes nothing from a call to its fetch, and calls share a session.
const attempts = new AsyncLocalStorage<Attempt>();

export function duringAttempt<Result>(attempt: Attempt, work: () => Result): Result {
  return attempts.run(attempt, work);
}

function isToolCall({ body }: OutboundRequest): boolean {
  const message = typeof body === "string" ? jsonOrText(body) : undefined;
  return isJsonObject(message) && message.method === "tools/call";
}

async function* bounded(body: AsyncIterable<Uint8Array>, attempt: Attempt | undefined): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > TOOL_LIMITS.responseBytes) {
      const reason = new AppError("too_large", `The answer is larger than ${TOOL_LIMITS.responseBytes} bytes.`);
      attempt?.abort(reason);
      throw reason;
    }
    yield chunk;
  }
}

function guardedFetch({ url, tokens }: McpServerAddress, outbound: Outbound): FetchLike {
  let endpoint = new URL(url);

  async function sendAuthorized(request: OutboundRequest, call?: Attempt): Promise<OutboundResponse> {
    const dispatcher = call && !call.request.isRead ? outbound.forChanges : outbound.general;
    if (!tokens) return send(dispatcher, request);
    const sendWith = (token: string): Promise<OutboundResponse> =>
      send(dispatcher, { ...request, headers: { ...request.headers, authorization: `Bearer ${token}` } });
    const token = await tokens.get();
    const response = await sendWith(token);
    if (response.status !== 401) return response;
    response.body.destroy();
    if (call) call.sent = false;
    return sendWith(await tokens.get(token));
  }

  async function sendCall(request: OutboundRequest, attempt: Attempt): Promise<OutboundResponse> {
    const { signal, beforeSend } = attempt;
    const headers = { ...request.headers, "idempotency-key": attempt.request.invocationId };
    const response = await sendAuthorized({ ...request, url: endpoint, headers, signal, beforeSend }, attempt);
    if (response.status < 300) return response;
    const { bytes } = await readUpTo(response.body, TOOL_LIMITS.excerptChars);
    // The 2026 protocol sends its own errors with 400, and the SDK learns from one which headers a tool needs.
    if (response.status === 400 && "mcp-method" in request.headers)
      return { ...response, body: Readable.from([bytes]) };
    throw new CallRefusedError({ status: response.status, headers: response.headers, text: bytes.toString() });
  }

  return async (input, init) => {
    const request = await toOutboundRequest(input, { ...init, redirect: "manual" });
    // Reins has no use for a server's unprompted messages, so it holds no stream open for them.
    if (request.method === "GET" && !request.headers["last-event-id"]) return new Response(null, { status: 405 });
    const attempt = attempts.getStore();
    const call = attempt && isToolCall(request) ? attempt : undefined;
    const response = await (call ? sendCall(request, call) : sendAuthorized(request));
    // The SDK follows a handshake's redirects within the origin. Calls go straight to where those ended.
    if (response.status < 300) endpoint = response.url;
    const body = bounded(attempt?.paced(response.body) ?? response.body, attempt);
    const resumes = attempt && request.method === "GET";
    if (!call && !resumes) return toResponse({ ...response, body: Readable.from(body) });
    // Some servers label their JSON as text, or not at all.
    const type = isEventStream(String(response.headers["content-type"])) ? "text/event-stream" : "application/json";
    const headers = { ...response.headers, "content-type": type };
    return toResponse({ ...response, headers, body: Readable.from(bodyWithRawResult(body, type)) });
  };
}

/** Streamable HTTP over guarded connections, which tells an attempt when its call leaves and when no answer can come. */
export class GuardedTransport extends StreamableHTTPClientTransport {
  constructor(server: McpServerAddress, outbound: Outbound) {
    super(new URL(server.url), { fetch: guardedFetch(server, outbound), requestInit: { headers: server.headers } });
  }

  override send(...[message, options]: Parameters<StreamableHTTPClientTransport["send"]>): Promise<void> {
    const attempt = "method" in message && message.method === "tools/call" ? attempts.getStore() : undefined;
    if (!attempt) return super.send(message, options);
    // The stream also ends after an answer, which is given one turn of the event loop to settle the call first.
    const onRequestStreamEnd = (): void =>
      void setImmediate(() => attempt.abort(new Error("The server closed the stream without answering.")));
    return super.send(message, { ...options, onRequestStreamEnd });
  }
}
