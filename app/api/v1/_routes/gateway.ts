import { GATEWAY_LIMITS } from "@/lib/base/limits/gateway";
import { clientOf, SESSION_HEADER, waitQuerySchema } from "@/lib/gateway/client";
import {
  askForOwnCall,
  describeGateway,
  gatewayViewSchema,
  ownCallSchema,
  ownResultSchema,
  releaseOwnCall,
  releaseSchema,
  reportOwnCall,
} from "@/lib/gateway/own-tools";
import { defineRoute } from "../_rest/route";

export const gatewayRoutes = [
  defineRoute({
    method: "GET",
    path: "/gateway",
    summary: "Describe a gateway token's agent",
    auth: "gateway",
    response: gatewayViewSchema,
    handle: ({ actor }) => describeGateway(clientOf(actor)),
  }),
  defineRoute({
    method: "POST",
    path: "/gateway/calls",
    summary: "Ask to run a tool in the client's own process",
    description: "Takes a gateway token. Run the tool only if the answer is `released`.",
    auth: "gateway",
    headers: { [SESSION_HEADER]: "Names the session, if the token was made with `sessions`." },
    query: waitQuerySchema,
    body: ownCallSchema,
    maxBodyBytes: GATEWAY_LIMITS.requestBytes,
    response: releaseSchema,
    handle: ({ actor, body, bodyText, query, request: { headers, signal } }) =>
      askForOwnCall(clientOf(actor, headers.get(SESSION_HEADER)), body, bodyText, { ...query, signal }),
  }),
  defineRoute({
    method: "POST",
    path: "/gateway/calls/{id}/release",
    summary: "Wait again for a pending call's release",
    auth: "gateway",
    query: waitQuerySchema,
    response: releaseSchema,
    handle: ({ actor, params, query, request: { signal } }) =>
      releaseOwnCall(clientOf(actor), params.id, { ...query, signal }),
  }),
  defineRoute({
    method: "POST",
    path: "/gateway/calls/{id}/result",
    summary: "Report what a released call did",
    description: "It is kept as self-reported evidence, which satisfies no criterion.",
    auth: "gateway",
    body: ownResultSchema,
    maxBodyBytes: GATEWAY_LIMITS.requestBytes,
    handle: ({ actor, params, body }) => reportOwnCall(clientOf(actor), params.id, body),
  }),
];
