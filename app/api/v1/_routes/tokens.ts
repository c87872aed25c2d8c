import {
  createToken,
  createTokenSchema,
  listTokens,
  newTokenSchema,
  revokeToken,
  tokenViewSchema,
} from "@/lib/access/tokens";
import { pageQuerySchema } from "@/lib/base/page";
import { defineRoute, pageOf } from "../_rest/route";

export const tokenRoutes = [
  defineRoute({
    method: "POST",
    path: "/tokens",
    summary: "Create a token",
    description: "Takes a personal token without scopes. Only builders and owners make service and gateway tokens.",
    auth: "read",
    body: createTokenSchema,
    response: newTokenSchema,
    handle: ({ actor, body }) => createToken(actor, body),
  }),
  defineRoute({
    method: "GET",
    path: "/tokens",
    summary: "List tokens",
    description: "Owners see everyone's; other people see their own.",
    auth: "read",
    query: pageQuerySchema,
    response: pageOf(tokenViewSchema),
    handle: ({ actor, query }) => listTokens(actor, query),
  }),
  defineRoute({
    method: "DELETE",
    path: "/tokens/{id}",
    summary: "Revoke a token",
    auth: "read",
    handle: ({ actor, params }) => revokeToken(actor, params),
  }),
];
