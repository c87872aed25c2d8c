import { viewerFromCookie } from "@/app/_server/cookie";
import { type Failure, failureOf } from "@/app/_server/failure";
import { type Actor, can, requirePermission } from "@/lib/access/actor";
import { authenticateOperator, authenticateToken } from "@/lib/access/authenticate";
import { bearerOf } from "@/lib/access/bearer";
import { limitApiRequest, retryAfterOf } from "@/lib/access/rate-limit";
import { AppError, parseInput } from "@/lib/base/errors";
import { API_LIMITS } from "@/lib/base/limits/access";
import { inTurnOf, workOnBody } from "@/lib/base/turns";
import { authenticateEndUser, type ChatCaller, isEndUserToken } from "@/lib/chat/tokens";
import { checkToolSchemas } from "@/lib/configure/check-tool-schemas";
import type { Scheduler } from "@/lib/engine/wake";
import { decodeBody, parseJsonBody, parseTypedBody, readBody } from "./body";
import { corsHeaders, preflightResponse, refusalOfOrigin } from "./cors";
import { createMatcher, type Match, queryOf } from "./match";
import type { Route } from "./route";

export const API_PREFIX = "/api/v1";

const JSON_HEADERS = {
  "content-type": "application/json",
  "cache-control": "no-store",
  "x-content-type-options": "nosniff",
};

function json(value: unknown, status: number, headers?: Record<string, string>): Response {
  const body = JSON.stringify(value);
  // Without its length, Next.js would compress even the smallest answer.
  const length = { "content-length": String(Buffer.byteLength(body)) };
  return new Response(body, { status, headers: { ...JSON_HEADERS, ...length, ...headers } });
}

function refuse({ status, ...error }: Failure, headers?: Record<string, string>): Response {
  return json({ error }, status, status === 401 ? { "www-authenticate": "Bearer" } : headers);
}

async function identify({ auth, orAuth, method }: Route, { headers }: Request): Promise<Actor | undefined> {
  if (auth === "none") return undefined;
  const authorization = headers.get("authorization");
  if (auth === "operator") {
    authenticateOperator(bearerOf(authorization));
    return undefined;
  }
  if (isEndUserToken(bearerOf(authorization)))
    throw new AppError("unauthenticated", "An end user's token works only for chat, and for their own confirmations.");
  // The cookie only reads, so no other site can make a browser change anything here.
  const viewer = method === "GET" && !authorization ? await viewerFromCookie(headers.get("cookie")) : undefined;
  if (viewer?.actor) await limitApiRequest(viewer.actor.memberId);
  const actor = viewer?.actor ?? (await authenticateToken(bearerOf(authorization)));
  if (auth === "endUser")
    throw new AppError("forbidden", "This route takes an end user's token. POST /tokens makes one.");
  if (!orAuth || !can(actor, orAuth)) requirePermission(actor, auth);
  return actor;
}

async function answer(
  { route, params }: Match,
  actor: Actor | ChatCaller | undefined,
  request: Request,
  scheduler?: Scheduler,
): Promise<Response> {
  const query = queryOf(new URL(request.url).searchParams);
  const maxBytes =
    route.maxBodyBytes ?? (actor && "memberId" in actor ? API_LIMITS.bodyBytes : API_LIMITS.publicBodyBytes);
  const bodyText = route.body ? decodeBody(await readBody(request, maxBytes)) : "";
  const parseBody = route.auth === "configure" || route.path.startsWith("/policies/") ? parseTypedBody : parseJsonBody;
  const schema = route.body;
  const body = schema && (await workOnBody(bodyText, () => parseBody(bodyText)));
  if (route.auth === "configure") await checkToolSchemas(body);
  const result = await route.handle({
    actor: actor && { ...actor, scheduler },
    scheduler,
    params: route.params ? parseInput(route.params, params) : params,
    query: route.query && parseInput(route.query, query),
    body: schema && (await workOnBody(bodyText, () => parseInput(schema, body))),
    bodyText,
    request,
  });
  if (result instanceof Response) return result;
  return result === undefined ? new Response(null, { status: 204 }) : json(result, route.status ?? 200);
}

function failure(error: unknown, request: Request): Response {
  // 499 is what proxies log for a client that left; nobody is there to read it.
  if (request.signal.aborted) return new Response(null, { status: 499 });
  const seconds = retryAfterOf(error);
  return refuse(failureOf(error), seconds === undefined ? undefined : { "retry-after": String(seconds) });
}

const takesEndUsers = ({ route }: Match): boolean => route.auth === "endUser" || route.handleForEndUser !== undefined;

/** A page may read a refusal too, so that it knows when to get a new token, unless its origin is what is refused. */
async function answerEndUser(match: Match, token: string, request: Request, scheduler?: Scheduler): Promise<Response> {
  const route = { ...match.route, handle: match.route.handleForEndUser ?? match.route.handle };
  let response: Response;
  try {
    const caller = await authenticateEndUser(token);
    const refusal = refusalOfOrigin(caller, request.headers);
    if (refusal) return failure(refusal, request);
    response = await inTurnOf(caller.workspaceId, () => answer({ ...match, route }, caller, request, scheduler));
  } catch (error) {
    response = failure(error, request);
  }
  const origin = request.headers.get("origin");
  for (const [name, value] of Object.entries(origin ? corsHeaders(origin) : {})) response.headers.set(name, value);
  return response;
}

export function serveRoutes(routes: Route[], scheduler?: Scheduler): (request: Request) => Promise<Response> {
  const matchesOf = createMatcher(routes);
  return async (request) => {
    try {
      const url = new URL(request.url);
      const matches = matchesOf(url.pathname.slice(API_PREFIX.length));
      const method = request.method === "HEAD" ? "GET" : request.method;
      const match = matches.find(({ route }) => route.method === method);
      const token = match && takesEndUsers(match) ? bearerOf(request.headers.get("authorization")) : undefined;
      if (match && isEndUserToken(token)) return await answerEndUser(match, token, request, scheduler);
      const actor = match && (await identify(match.route, request));
      if (match) return await inTurnOf(actor?.workspaceId, () => answer(match, actor, request, scheduler));
      const origin = request.headers.get("origin");
      if (method === "OPTIONS" && origin && matches.some(takesEndUsers)) return preflightResponse(origin);
      if (matches.length === 0)
        throw new AppError("not_found", `No such route. ${API_PREFIX}/openapi.json lists them.`);
      const allow = [...new Set(matches.map(({ route }) => route.method))].join(", ");
      return refuse(
        { status: 405, code: "method_not_allowed", message: `This path takes ${allow}.`, issues: [] },
        { allow },
      );
    } catch (error) {
      return failure(error, request);
    }
  };
}
