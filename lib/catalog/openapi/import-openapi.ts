import { z } from "zod";
import { type Actor, requirePermission } from "@/lib/access/actor";
import { invalidInput } from "@/lib/base/errors";
import { changeWorkspace } from "@/lib/journal/change-workspace";
import { EFFECTS } from "@/lib/policy/types";
import { putOne } from "../apply";
import { nameTaken } from "../change";
import { connectionConfigOf } from "../connections/connection-config";
import { type HttpTool, httpConnectionSchema } from "../connections/kinds/http";
import { connectionFields, headersSchema } from "../connections/shared-fields";
import { urlSchema } from "../fields";
import { parseConfig } from "../manifest";
import { loadConnections } from "../tools/connection-tools";
import { type Api, describeApi } from "./describe-api";
import { fetchDocument, readDocument } from "./read-document";

export const openApiSourceSchema = z.strictObject({
  document: z.string().optional().describe("The text of an OpenAPI 3 or Swagger 2 document, in JSON or YAML."),
  url: urlSchema.optional().describe("Where to fetch the document, if it is not given."),
});
export type OpenApiSource = z.output<typeof openApiSourceSchema>;

export const apiPreviewSchema = z.object({
  title: z.string(),
  servers: z.array(z.string()),
  credential: z.object({ header: z.string(), prefix: z.string() }).optional(),
  notes: z.array(z.string()),
  operations: z.array(
    z.object({
      name: z.string(),
      method: z.string(),
      path: z.string(),
      summary: z.string(),
      effect: z.enum(EFFECTS),
      deprecated: z.boolean(),
      notes: z.array(z.string()).describe("What its tool leaves out."),
      fault: z.string().optional().describe("Why it cannot become a tool."),
    }),
  ),
});
export type ApiPreview = z.output<typeof apiPreviewSchema>;

export const importOpenApiSchema = openApiSourceSchema.extend({
  name: connectionFields.name.describe("The HTTP connection to create, or to add to."),
  baseUrl: urlSchema.optional().describe("By default, the connection's own, or else the document's first server."),
  headers: headersSchema,
  onlyNew: z.boolean().optional().describe("Refuses a name that is taken, instead of adding to that connection."),
  operations: z
    .array(z.string())
    .min(1, "Choose at least one operation.")
    .optional()
    .describe("Names from the preview. By default, all that can become tools."),
});

export const importedSchema = z.object({
  name: z.string(),
  tools: z.array(z.string()),
  skipped: z.array(z.object({ name: z.string(), fault: z.string() })),
});

async function loadApi({ document, url }: OpenApiSource): Promise<Api> {
  if (document) return describeApi(readDocument(document), url);
  if (!url) throw invalidInput([{ path: "document", message: "Give a document that is not empty, or its url." }]);
  return describeApi(readDocument(await fetchDocument(url)), url);
}

export async function previewOpenApi(actor: Actor, source: OpenApiSource): Promise<ApiPreview> {
  requirePermission(actor, "configure");
  return apiPreviewSchema.parse(await loadApi(source));
}

function chosenTools({ operations }: Api, names: string[] | undefined): HttpTool[] {
  if (!names) return operations.flatMap(({ tool }) => tool ?? []);
  const byName = new Map(operations.map((operation) => [operation.name, operation]));
  return [...new Set(names)].map((name) => {
    const { tool, fault = "The document has no such operation." } = byName.get(name) ?? {};
    if (!tool) throw invalidInput([{ path: "operations", message: `${name}: ${fault}` }]);
    return tool;
  });
}

/** The document decides how a tool is called. Its effect, wording and safeguards stay as people set them. */
function updated(existing: HttpTool, imported: HttpTool): HttpTool {
  const { placements: _placements, contentType: _contentType, repeatLists: _repeatLists, ...kept } = existing;
  const { name: _name, description: _description, effect, fixed: _fixed, ...wire } = imported;
  // With another method it is another operation, which must not inherit `read`.
  return { ...kept, ...wire, ...(existing.method !== imported.method && { effect }) };
}

export async function importOpenApi(
  actor: Actor,
  input: z.output<typeof importOpenApiSchema>,
): Promise<z.output<typeof importedSchema>> {
  requirePermission(actor, "configure");
  const { name, headers } = input;
  const api = await loadApi(input);
  const imported = chosenTools(api, input.operations);
  await changeWorkspace(actor.workspaceId, async (change) => {
    const [row] = await loadConnections(change.tx, actor.workspaceId, name);
    if (row && input.onlyNew) throw nameTaken("connection");
    const existing = row && connectionConfigOf(row);
    if (existing && existing.kind !== "http")
      throw invalidInput([{ path: "name", message: `${name} is a connection of another kind.` }]);
    const baseUrl = input.baseUrl ?? existing?.baseUrl ?? api.servers[0];
    if (!baseUrl)
      throw invalidInput([{ path: "baseUrl", message: "The document names no full server address, so give one." }]);
    const tools = new Map(existing?.tools.map((tool) => [tool.name, tool]));
    for (const tool of imported) {
      const before = tools.get(tool.name);
      tools.set(tool.name, before ? updated(before, tool) : tool);
    }
    const config = {
      ...existing,
      kind: "http",
      name,
      baseUrl,
      ...(headers && { headers }),
      tools: [...tools.values()],
    };
    await putOne(change, actor, { connections: [parseConfig(httpConnectionSchema, config)] });
  });
  const skipped = api.operations.flatMap((operation) =>
    operation.fault ? [{ name: operation.name, fault: operation.fault }] : [],
  );
  return { name, tools: imported.map((tool) => tool.name), skipped };
}
