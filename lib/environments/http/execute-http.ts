import { messageOf } from "@/lib/base/errors";
import { TOOL_LIMITS } from "@/lib/base/limits/tools";
import type { Outbound } from "@/lib/base/outbound/dispatcher";
import { type OutboundResponse, readUpTo, send } from "@/lib/base/outbound/send";
import { shorten } from "@/lib/base/text";
import { Attempt } from "../attempt";
import { contentOf } from "../result-content";
import type { HttpRoute, Outcome, Source, ToolRequest } from "../types";
import { buildRequest } from "./build-request";
import { resultHeadersOf } from "./result-headers";
import { statusOutcome } from "./status-outcome";

async function readAnswer(
  { status, headers, body: stream }: OutboundResponse,
  attempt: Attempt,
): Promise<Omit<Outcome, "source">> {
  const { isRead } = attempt.request;
  const body = attempt.paced(stream);
  const contentType = String(headers["content-type"] ?? "");
  const { responseBytes, excerptChars } = TOOL_LIMITS;
  if (status >= 300) {
    const read = await readUpTo(body, responseBytes).catch(() => undefined);
    return statusOutcome(
      { status, headers, text: read ? contentOf(contentType, read.bytes, read.complete).text : "" },
      isRead,
    );
  }
  try {
    const { bytes, complete } = await readUpTo(body, responseBytes);
    if (bytes.length === 0) return { status: "succeeded", text: `HTTP ${status}, with no content.` };
    const content = contentOf(contentType, bytes, complete);
    if (complete) return { status: "succeeded", ...content };
    const tooLarge = `HTTP ${status}, but the answer is larger than ${responseBytes} bytes.`;
    if (isRead) return { status: "failed", text: `${tooLarge} Ask for less.` };
    return { status: "succeeded", text: `${tooLarge} It begins:\n${shorten(content.text, excerptChars)}` };
  } catch (error) {
    if (isRead) throw error;
    // The status already says that the change was made.
    return { status: "succeeded", text: `HTTP ${status}, but the rest of the answer was lost: ${messageOf(error)}` };
  }
}

/** The query is left out: it repeats the arguments, and may hold a key. */
const withoutQuery = (url: URL): string => url.origin + url.pathname;

export async function executeHttp(route: HttpRoute, request: ToolRequest, outbound: Outbound): Promise<Outcome> {
  const { isRead } = request;
  const attempt = new Attempt(request);
  const source: Source = { kind: "http", method: route.method, url: URL.parse(route.baseUrl)?.origin ?? "" };
  try {
    const built = buildRequest(route, request);
    source.url = withoutQuery(built.url);
    const response = await send(isRead ? outbound.general : outbound.forChanges, {
      ...built,
      signal: attempt.signal,
      beforeSend: attempt.beforeSend,
      followRedirects: isRead,
    });
    source.url = withoutQuery(response.url);
    source.status = response.status;
    const headers = response.status < 300 && resultHeadersOf(route, response.headers);
    if (headers) source.headers = headers;
    return { ...(await readAnswer(response, attempt)), source };
  } catch (error) {
    return attempt.broken(error, source);
  } finally {
    attempt.end();
  }
}
