import type { Readable } from "node:stream";
import type { Outbound } from "./dispatcher";
import { isHostRefused } from "./guard";
import { type OutboundRequest, type OutboundResponse, send } from "./send";

const STATUSES_WITHOUT_BODY = [204, 205, 304];

export async function toOutboundRequest(input: RequestInfo | URL, init: RequestInit = {}): Promise<OutboundRequest> {
  // Building a Request is a large part of what fetch costs, and a URL with a text body needs none.
  const isPlain = !(input instanceof Request) && (init.body == null || typeof init.body === "string");
  const request = isPlain ? undefined : new Request(input, init);
  const { method = "GET", headers, redirect = "follow" } = request ?? init;
  return {
    url: new URL(input instanceof Request ? input.url : input),
    method: method.toUpperCase(),
    headers: Object.fromEntries(new Headers(headers)),
    body: request?.body ? await request.bytes() : typeof init.body === "string" ? init.body : undefined,
    signal: init.signal ?? (input instanceof Request ? input.signal : undefined),
    followRedirects: redirect === "follow",
  };
}

function webStream(body: Readable, maxBytes: number): ReadableStream<Uint8Array> {
  let bytes = 0;
  const chunks: AsyncIterator<Uint8Array, undefined> = body[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { value } = await chunks.next();
      if (!value) return controller.close();
      bytes += value.length;
      if (bytes <= maxBytes) return controller.enqueue(value);
      body.destroy();
      throw new Error("Its answer is larger than Reins accepts.");
    },
    cancel: () => void body.destroy(),
  });
}

export function toResponse(
  { url, status, statusText, headers, body }: OutboundResponse,
  maxBytes = Infinity,
): Response {
  const isEmpty = STATUSES_WITHOUT_BODY.includes(status);
  if (isEmpty) body.resume();
  const response = new Response(isEmpty ? null : webStream(body, maxBytes), { status, statusText });
  for (const [name, values = []] of Object.entries(headers)) {
    for (const value of [values].flat()) response.headers.append(name, value);
  }
  return Object.defineProperty(response, "url", { value: url.href });
}

/** A `fetch` over guarded connections. It fails as `fetch` does, except that a forbidden host is a `HostRefusedError`. */
export function fetchThrough(outbound: Outbound, maxBytesOf: (status: number) => number): typeof fetch {
  return async (input, init) => {
    const request = await toOutboundRequest(input, init);
    try {
      const response = await send(outbound.general, request);
      return toResponse(response, maxBytesOf(response.status));
    } catch (error) {
      if (isHostRefused(error) || request.signal?.aborted) throw error;
      throw new TypeError("fetch failed", { cause: error });
    }
  };
}
