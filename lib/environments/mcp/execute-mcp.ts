import { once } from "node:events";
import { SdkHttpError } from "@modelcontextprotocol/client";
import type { Outbound } from "@/lib/base/outbound/dispatcher";
import { Attempt } from "../attempt";
import { type ErrorAnswer, statusOutcome } from "../http/status-outcome";
import type { McpRoute, Outcome, Source, ToolRequest } from "../types";
import { requestCall } from "./client";
import { CallRefusedError, duringAttempt } from "./http-transport";
import { type McpSession, sessionFor } from "./sessions";

/** The protocol says 404. Servers modelled on the SDK's examples say 400, and mention the session. */
function saysSessionExpired({ status, text }: ErrorAnswer): boolean {
  return status === 404 || (status === 400 && /session|not initialized/i.test(text));
}

function callIn(session: McpSession, name: string, attempt: Attempt): Promise<Omit<Outcome, "source">> {
  return session.use(async () => {
    attempt.signal.throwIfAborted();
    await Promise.race([session.ready, once(attempt.signal, "abort")]);
    attempt.signal.throwIfAborted();
    try {
      return await duringAttempt(attempt, () => requestCall(session.client, name, attempt));
    } catch (error) {
      // The server may have moved, restarted or changed its protocol, so the next call begins with a handshake.
      const status =
        error instanceof CallRefusedError ? error.answer.status : error instanceof SdkHttpError && error.status;
      if (status && (status <= 400 || status === 404)) session.retire();
      throw error;
    }
  });
}

async function call(route: McpRoute, attempt: Attempt, outbound: Outbound): Promise<Omit<Outcome, "source">> {
  const session = sessionFor(attempt.request.workspaceId, route, outbound);
  try {
    return await callIn(session, route.name, attempt);
  } catch (error) {
    if (!(error instanceof CallRefusedError && session.isStateful && saysSessionExpired(error.answer))) throw error;
    // The server turned the call away without handing it to the tool.
    attempt.sent = false;
    return callIn(sessionFor(attempt.request.workspaceId, route, outbound), route.name, attempt);
  }
}

function failureOutcome(error: unknown, attempt: Attempt, source: Source): Outcome {
  const { isRead } = attempt.request;
  if (error instanceof CallRefusedError) return { ...statusOutcome(error.answer, isRead), source };
  if (error instanceof SdkHttpError && error.status < 500) {
    return { ...statusOutcome({ status: error.status, headers: {}, text: error.message }, true), source };
  }
  return attempt.broken(error, source);
}

export async function executeMcp(route: McpRoute, request: ToolRequest, outbound: Outbound): Promise<Outcome> {
  const attempt = new Attempt(request);
  // Some servers take their key in the path or the query.
  const source: Source = { kind: "mcp", server: URL.parse(route.url)?.origin ?? "" };
  const outcome = await call(route, attempt, outbound).catch((error: unknown) =>
    failureOutcome(error, attempt, source),
  );
  attempt.end();
  return { ...outcome, text: route.tokens?.mask(outcome.text) ?? outcome.text, source };
}
