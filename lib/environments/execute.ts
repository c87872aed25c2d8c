import { type Outbound, serverOutbound } from "@/lib/base/outbound/dispatcher";
import { executeHttp } from "./http/execute-http";
import { executeMcp } from "./mcp/execute-mcp";
import type { HttpRoute, McpRoute, Outcome, ToolRequest } from "./types";

/** Makes one attempt at a call, and never throws. A runner passes its own `outbound`. */
export function execute(
  route: HttpRoute | McpRoute,
  request: ToolRequest,
  outbound: Outbound = serverOutbound(),
): Promise<Outcome> {
  return route.kind === "http" ? executeHttp(route, request, outbound) : executeMcp(route, request, outbound);
}
