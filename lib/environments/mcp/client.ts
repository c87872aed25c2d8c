import {
  Client,
  type JsonSchemaValidator,
  ProtocolError,
  ProtocolErrorCode,
  SdkError,
  SdkErrorCode,
} from "@modelcontextprotocol/client";
import { z } from "zod";
import { AppError, parseInput } from "@/lib/base/errors";
import { isJsonObject, type JsonObject, nestsDeeperThan } from "@/lib/base/json";
import { OUTBOUND_LIMITS } from "@/lib/base/limits/outbound";
import { TOOL_LIMITS } from "@/lib/base/limits/tools";
import { shorten } from "@/lib/base/text";
import { Attempt } from "../attempt";
import type { Outcome, Source, ToolRequest } from "../types";
import { outcomeOf } from "./result-content";

const hint = z.boolean().optional().catch(undefined);

// More tolerant than the SDK's schema, under which one odd tool would hide all the others.
const toolPageSchema = z.object({
  tools: z.array(
    z.object({
      name: z.string(),
      title: z.string().optional().catch(undefined),
      description: z.string().catch(""),
      inputSchema: z.custom<JsonObject>(isJsonObject).catch({ type: "object" }),
      annotations: z
        .object({ readOnlyHint: hint, destructiveHint: hint, idempotentHint: hint, openWorldHint: hint })
        .optional()
        .catch(undefined),
    }),
  ),
  nextCursor: z.string().nullish(),
});

// Counted before any of them is read, since a tool that has only a name is made many times larger.
const countedSchema = z.looseObject({
  tools: z.array(z.unknown()).max(TOOL_LIMITS.mcpTools, `The server lists more than ${TOOL_LIMITS.mcpTools} tools.`),
});

/** A tool as its server describes it. The annotations are the server's own claims. */
export type McpTool = z.output<typeof toolPageSchema>["tools"][number];

function acceptAnything<Data>(): JsonSchemaValidator<Data> {
  return (data) => ({ valid: true, data: data as Data, errorMessage: undefined });
}

/** A client for any transport. With `auto` it first asks whether the server speaks the stateless 2026 protocol. */
export function newMcpClient(mode: "auto" | "legacy" = "auto"): Client {
  return new Client(
    { name: "reins", version: "1" },
    {
      versionNegotiation: { mode },
      // Answering a server's request for input would send the call again, with something that nobody approved.
      inputRequired: { autoFulfill: false },
      // A result is evidence whatever its shape, and a server's patterns must not run in a backtracking engine.
      jsonSchemaValidator: { getValidator: acceptAnything },
    },
  );
}

export async function listToolsOf(client: Client): Promise<McpTool[]> {
  if (!client.getServerCapabilities()?.tools) return [];
  const { mcpListMs, mcpPages, mcpTools, mcpListChars, mcpDepth, responseBytes } = TOOL_LIMITS;
  const signal = AbortSignal.timeout(mcpListMs);
  const tools = new Map<string, McpTool>();
  let cursor: string | undefined;
  for (let pages = 0, chars = 0; pages < mcpPages; pages++) {
    const request = { method: "tools/list", params: cursor ? { cursor } : {} };
    const page = parseInput(toolPageSchema, await client.request(request, countedSchema, { signal }));
    // A page too deep to measure counts as the largest. Its deep tools are refused one by one, later.
    chars += nestsDeeperThan(page, mcpDepth) ? responseBytes : JSON.stringify(page).length;
    if (chars > mcpListChars) {
      throw new AppError("invalid", `The server's list of tools is longer than ${mcpListChars} characters.`);
    }
    for (const tool of page.tools) tools.set(tool.name, tool);
    if (tools.size > mcpTools) throw new AppError("invalid", `The server lists more than ${mcpTools} tools.`);
    if (!page.nextCursor || page.nextCursor === cursor) return [...tools.values()];
    cursor = page.nextCursor;
  }
  throw new AppError("invalid", `The server's list of tools did not end after ${mcpPages} pages.`);
}

/**
 * These turn a request away before its tool runs. Any other error, like an HTTP 500, does not say how far it got.
 * `InvalidRequest` is not among them, because the SDK also throws it at a result that lacks its structured content.
 */
const REFUSALS: ReadonlySet<number> = new Set([
  ProtocolErrorCode.ParseError,
  ProtocolErrorCode.MethodNotFound,
  ProtocolErrorCode.InvalidParams,
  ProtocolErrorCode.MissingRequiredClientCapability,
  ProtocolErrorCode.UnsupportedProtocolVersion,
  ProtocolErrorCode.UrlElicitationRequired,
]);

/** Calls a tool. Throws where the server gave no answer in the protocol's own terms. */
export async function requestCall(client: Client, name: string, attempt: Attempt): Promise<Omit<Outcome, "source">> {
  const { request, signal } = attempt;
  try {
    // The attempt's own timeout comes first, however long it waits for room. This only lifts the SDK's 60 s.
    const timeout = request.timeoutSeconds * 1000 + OUTBOUND_LIMITS.silenceMs;
    const result = await client.callTool({ name, arguments: request.arguments }, { signal, timeout });
    return outcomeOf(result);
  } catch (error) {
    if (error instanceof SdkError && error.code === SdkErrorCode.UnsupportedResultType) {
      return { status: "failed", text: "The server asked for more input during the call, which Reins does not give." };
    }
    if (!(error instanceof ProtocolError)) throw error;
    const isOpen =
      error.code === Number(ProtocolErrorCode.InternalError) || !(request.isRead || REFUSALS.has(error.code));
    return { status: isOpen ? "unknown" : "failed", text: shorten(error.message, TOOL_LIMITS.excerptChars) };
  }
}

/** One attempt through a connected client that writes at once, as over stdio. Never throws. */
export async function callToolOn(client: Client, name: string, request: ToolRequest, source: Source): Promise<Outcome> {
  const attempt = new Attempt(request);
  try {
    if (!client.transport) throw new Error("The server is not connected.");
    attempt.beforeSend();
    return { ...(await requestCall(client, name, attempt)), source };
  } catch (error) {
    return attempt.broken(error, source);
  } finally {
    attempt.end();
  }
}
