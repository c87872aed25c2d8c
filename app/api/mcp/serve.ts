import { failureOf } from "@/app/_server/failure";
import { readJsonBody } from "@/app/api/v1/_rest/body";
import { authenticateToken } from "@/lib/access/authenticate";
import { bearerOf } from "@/lib/access/bearer";
import { retryAfterOf } from "@/lib/access/rate-limit";
import { AppError, parseInput } from "@/lib/base/errors";
import { GATEWAY_LIMITS } from "@/lib/base/limits/gateway";
import { isLoopback } from "@/lib/base/outbound/host-rules";
import { settings } from "@/lib/base/settings";
import { inTurnOf } from "@/lib/base/turns";
import type { Scheduler } from "@/lib/engine/wake";
import { clientOf, requireAgentNamed, SESSION_HEADER, waitQuerySchema } from "@/lib/gateway/client";
import { serveMcp } from "@/lib/gateway/mcp/serve";

const INVALID_REQUEST = -32_600;
const SERVER_ERROR = -32_000;

/** MCP asks servers to refuse pages of other sites, which DNS rebinding could otherwise point at them. */
function requireOwnOrigin(origin: string | null): void {
  if (origin === null) return;
  const { url, loopbackOnly } = settings();
  const hostname = URL.parse(origin)?.hostname ?? "";
  if (hostname !== new URL(url).hostname && !(loopbackOnly && isLoopback(hostname))) {
    throw new AppError("forbidden", "Pages of other sites cannot call the gateway.");
  }
}

function refuse(error: unknown): Response {
  const { status, code, message } = failureOf(error);
  const seconds = retryAfterOf(error);
  const headers = new Headers();
  if (status === 401) headers.set("www-authenticate", "Bearer");
  if (seconds !== undefined) headers.set("retry-after", String(seconds));
  const invalid = code === "invalid";
  const body = { jsonrpc: "2.0", id: null, error: { code: invalid ? INVALID_REQUEST : SERVER_ERROR, message } };
  return Response.json(body, { status: invalid ? 400 : status, headers });
}

export async function serveGateway(request: Request, agent: string, scheduler?: Scheduler): Promise<Response> {
  try {
    const { headers } = request;
    requireOwnOrigin(headers.get("origin"));
    const actor = await authenticateToken(bearerOf(headers.get("authorization")));
    const client = clientOf({ ...actor, scheduler }, headers.get(SESSION_HEADER));
    await requireAgentNamed(client, agent);
    const { waitSeconds } = parseInput(waitQuerySchema, Object.fromEntries(new URL(request.url).searchParams));
    const body = await readJsonBody(request, GATEWAY_LIMITS.requestBytes, actor.workspaceId);
    if (Array.isArray(body.value)) throw new AppError("invalid", "Send one message in each request, not a batch.");
    return await inTurnOf(actor.workspaceId, () => serveMcp({ client, waitSeconds, request, body }));
  } catch (error) {
    return request.signal.aborted ? new Response(null, { status: 499 }) : refuse(error);
  }
}
