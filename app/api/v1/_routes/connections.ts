import { z } from "zod";
import { editSchema, withEdit } from "@/lib/base/edit";
import type { JsonObject } from "@/lib/base/json";
import { CATALOG_LIMITS } from "@/lib/base/limits/catalog";
import { pageQuerySchema } from "@/lib/base/page";
import { changeSchema } from "@/lib/catalog/change";
import { connectionSchema } from "@/lib/catalog/connections/connection-config";
import { httpToolSchema } from "@/lib/catalog/connections/kinds/http";
import {
  connectionSummarySchema,
  connectionViewSchema,
  getConnection,
  listConnections,
} from "@/lib/configure/connections/read-connections";
import { acceptTool, acceptToolSchema, refreshConnection } from "@/lib/configure/connections/refresh";
import { refreshedSchema } from "@/lib/configure/write/refresh-pins";
import {
  connectionChangesSchema,
  createConnection,
  deleteConnection,
  updateConnection,
} from "@/lib/configure/connections/write-connections";
import { requireSameName } from "@/lib/catalog/names";
import { pageBy } from "@/lib/catalog/paging";
import {
  exposedToolSchema,
  listToolChoices,
  listTools,
  toolChoiceSchema,
  toolChoicesSchema,
} from "@/lib/configure/agents/exposure-matrix";
import {
  addHttpTool,
  adjustmentSchema,
  adjustTool,
  deleteHttpTool,
  replaceHttpTool,
} from "@/lib/configure/connections/write-tools";
import { connectionTestSchema, testConnection, testConnectionSchema } from "@/lib/starters/test-connection";
import { defineList, defineRoute, pageOf } from "../_rest/route";

export const connectionRoutes = [
  defineList({
    path: "/connections",
    summary: "List connections",
    auth: "read",
    item: connectionSummarySchema,
    handle: async ({ actor, query }) => pageBy(await listConnections(actor), query, ({ name }) => name),
  }),
  defineRoute({
    method: "POST",
    path: "/connections",
    summary: "Add a connection",
    auth: "configure",
    body: connectionSchema,
    maxBodyBytes: CATALOG_LIMITS.manifestBytes,
    response: changeSchema,
    handle: ({ actor, body }) => createConnection(actor, body),
  }),
  defineRoute({
    method: "GET",
    path: "/connections/{name}",
    summary: "Read a connection and its tools",
    auth: "read",
    response: connectionViewSchema,
    handle: ({ actor, params }) => getConnection(actor, params),
  }),
  defineRoute({
    method: "PATCH",
    path: "/connections/{name}",
    summary: "Change a connection",
    description: "Unlike a manifest, this accepts no changed tool of the same server.",
    auth: "configure",
    body: z.looseObject({ edit: editSchema }).describe(connectionChangesSchema.description ?? ""),
    maxBodyBytes: CATALOG_LIMITS.manifestBytes,
    response: changeSchema,
    handle: ({ actor, params, body: { edit, ...changes } }) =>
      updateConnection(actor, { ...params, changes: changes as JsonObject, edit }),
  }),
  defineRoute({
    method: "DELETE",
    path: "/connections/{name}",
    summary: "Delete a connection",
    description: "409 while a published agent, a precheck or a fact uses it.",
    auth: "configure",
    handle: ({ actor, params }) => deleteConnection(actor, params),
  }),
  defineRoute({
    method: "POST",
    path: "/connections/{name}/refresh",
    summary: "Check a server's tools against their pins",
    auth: "configure",
    response: refreshedSchema,
    handle: ({ actor, params }) => refreshConnection(actor, params),
  }),
  defineRoute({
    method: "POST",
    path: "/connections/{name}/test",
    summary: "Test a connection",
    description: "An HTTP connection makes one read, in a run of its own. Any other is asked for its tools.",
    auth: "configure",
    body: testConnectionSchema.omit({ name: true }),
    response: connectionTestSchema,
    handle: ({ actor, params, body }) => testConnection(actor, { ...params, ...body }),
  }),
  defineRoute({
    method: "POST",
    path: "/connections/{connection}/tools",
    summary: "Add an HTTP tool",
    auth: "configure",
    body: httpToolSchema,
    response: changeSchema,
    handle: ({ actor, params, body }) => addHttpTool(actor, { ...params, tool: body }),
  }),
  defineRoute({
    method: "PUT",
    path: "/connections/{connection}/tools/{name}",
    summary: "Replace an HTTP tool",
    auth: "configure",
    body: withEdit(httpToolSchema),
    response: changeSchema,
    handle: ({ actor, params, body: { edit, ...tool } }) =>
      replaceHttpTool(actor, { connection: params.connection, tool: requireSameName(params, tool), edit }),
  }),
  defineRoute({
    method: "DELETE",
    path: "/connections/{connection}/tools/{name}",
    summary: "Delete an HTTP tool",
    auth: "configure",
    handle: ({ actor, params }) => deleteHttpTool(actor, params),
  }),
  defineRoute({
    method: "PATCH",
    path: "/connections/{connection}/tools/{name}",
    summary: "Adjust a server's tool",
    description: "Only an owner lowers an effect.",
    auth: "configure",
    body: adjustmentSchema,
    response: changeSchema,
    handle: ({ actor, params, body }) => adjustTool(actor, { ...params, ...body }),
  }),
  defineRoute({
    method: "POST",
    path: "/connections/{connection}/tools/{name}/acceptance",
    summary: "Accept a held tool's changed definition",
    auth: "configure",
    body: acceptToolSchema.pick({ hash: true }),
    handle: ({ actor, params, body }) => acceptTool(actor, { ...params, ...body }),
  }),
  defineList({
    path: "/tools",
    summary: "List tools, with the agents that expose them",
    auth: "read",
    item: exposedToolSchema,
    handle: async ({ actor, query }) => pageBy(await listTools(actor), query, ({ id }) => id),
  }),
  defineRoute({
    method: "POST",
    path: "/tools/verdicts",
    summary: "List tools, with what their calls would get under some policies",
    auth: "read",
    query: pageQuerySchema,
    body: toolChoicesSchema,
    response: pageOf(toolChoiceSchema),
    handle: async ({ actor, query, body }) => pageBy(await listToolChoices(actor, body), query, ({ id }) => id),
  }),
];
