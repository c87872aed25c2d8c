import { z } from "zod";
import type { McpTool } from "@/lib/environments/mcp/client";
import { listMcpTools } from "@/lib/environments/mcp/list-tools";
import { urlSchema } from "../../fields";
import type { ConnectionKind, ToolListing } from "../kind";
import { connectionFields, headersSchema, overrideFields } from "../shared-fields";

export const mcpConnectionSchema = z.strictObject({
  ...connectionFields,
  kind: z.literal("mcp"),
  url: urlSchema,
  headers: headersSchema,
  ...overrideFields,
});

function toListing({ name, description, inputSchema, annotations }: McpTool): ToolListing {
  return { name, description, input: inputSchema, ...(annotations && { annotations }) };
}

export const mcpKind: ConnectionKind<z.output<typeof mcpConnectionSchema>> = {
  // Some servers take a key in the query, and a target is journalled with every call.
  target: ({ url }) => url.replace(/[?#].*/, ""),
  discover: async ({ url }, { headers }) => (await listMcpTools({ url, headers })).map(toListing),
  tools: ({ url }, { listings, headers }) =>
    listings.map(({ name, description, input }) => ({
      name,
      description,
      input,
      effect: "write",
      route: { kind: "mcp", url, name, headers },
    })),
};
