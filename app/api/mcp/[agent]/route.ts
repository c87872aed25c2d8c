import { advanceRunsAfterRequests } from "@/app/_server/advance-after";
import { serveGateway } from "../serve";

advanceRunsAfterRequests();

/** The gateway keeps no MCP sessions, so GET and DELETE are answered with 405, as the protocol provides. */
export async function POST(request: Request, { params }: { params: Promise<{ agent: string }> }): Promise<Response> {
  return serveGateway(request, (await params).agent);
}
