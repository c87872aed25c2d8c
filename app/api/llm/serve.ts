import { failureOf } from "@/app/_server/failure";
import { readJsonBody } from "@/app/api/v1/_rest/body";
import { authenticateToken } from "@/lib/access/authenticate";
import { bearerOf } from "@/lib/access/bearer";
import { retryAfterOf } from "@/lib/access/rate-limit";
import { AppError } from "@/lib/base/errors";
import { isJsonObject } from "@/lib/base/json";
import { ENDPOINT_LIMITS } from "@/lib/base/limits/endpoint";
import { inTurnOf } from "@/lib/base/turns";
import type { Scheduler } from "@/lib/engine/wake";
import { clientOf, requireAgentNamed, SESSION_HEADER } from "@/lib/gateway/client";
import { PROTOCOLS } from "@/lib/gateway/endpoint/protocols/list";
import { openAiError, type Protocol } from "@/lib/gateway/endpoint/protocols/protocol";
import { countTokens, listModels, serveTurn } from "@/lib/gateway/endpoint/serve";

const COUNT_TOKENS = "messages/count_tokens";
/** Claude Code, Codex and opencode name their sessions as their hooks do, each in a header of its own. */
const SESSION_HEADERS = [SESSION_HEADER, "x-claude-code-session-id", "session-id", "x-opencode-session-id"];

function describe(error: unknown): { status: number; message: string } {
  if (error instanceof Error && error.name === "RelayError") return { status: 502, message: error.message };
  const { status, message } = failureOf(error);
  return { status: status === 422 ? 400 : status, message };
}

function refuse(error: unknown, protocol: Protocol | undefined): Response {
  const { status, message } = describe(error);
  const headers = new Headers();
  if (status === 401) headers.set("www-authenticate", "Bearer");
  if (status === 429) headers.set("retry-after", String(retryAfterOf(error) ?? 1));
  else if (status < 500) headers.set("x-should-retry", "false");
  return Response.json((protocol?.error ?? openAiError)(status, message), { status, headers });
}

/** `path` is what follows `/api/llm/{agent}/v1/`. */
export async function serveEndpoint(
  request: Request,
  agent: string,
  path: string,
  scheduler?: Scheduler,
): Promise<Response> {
  const { headers, signal, method } = request;
  const protocol = PROTOCOLS.find((each) => each.path === (path === COUNT_TOKENS ? "messages" : path));
  try {
    const actor = await authenticateToken(
      bearerOf(headers.get("authorization")) ?? headers.get("x-api-key") ?? undefined,
    );
    const client = clientOf({ ...actor, scheduler }, SESSION_HEADERS.map((name) => headers.get(name)).find(Boolean));
    await requireAgentNamed(client, agent);
    if (method === "GET" && path === "models") return Response.json(await listModels(client));
    if (!protocol)
      throw new AppError("not_found", "The model endpoint serves chat/completions, responses and messages.");
    // A client that tries a WebSocket first falls back at once on this status.
    if (method !== "POST") return Response.json(protocol.error(426, "Send a POST request."), { status: 426 });
    const { value: body } = await readJsonBody(request, ENDPOINT_LIMITS.requestBytes, actor.workspaceId);
    if (!isJsonObject(body)) throw new AppError("invalid", "The body must be a JSON object.");
    const explain = (error: unknown): string => describe(error).message;
    const serve = path === COUNT_TOKENS ? countTokens : serveTurn;
    return await inTurnOf(actor.workspaceId, () => serve(client, { protocol, body, headers, signal, explain }));
  } catch (error) {
    return signal.aborted ? new Response(null, { status: 499 }) : refuse(error, protocol);
  }
}
