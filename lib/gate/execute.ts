import { messageOf } from "@/lib/base/errors";
import { callUnderWay } from "@/lib/base/shutdown";
import { takeTurn } from "@/lib/base/turns";
import type { LiveTool } from "@/lib/catalog/authority-types";
import { untilWritten } from "@/lib/db/outage";
import { execute } from "@/lib/environments/execute";
import type { Outcome } from "@/lib/environments/types";
import { storeBlobs } from "@/lib/journal/blobs";
import type { FrozenCall } from "@/lib/state/call";
import type { Report } from "./outcome";
import { readFilesOf } from "./read-files";

export interface Execution {
  workspaceId: string;
  sessionId: string;
  /** Where the files that it sends are kept, if not only with its own session. */
  sessionIds?: string[];
  signal: AbortSignal;
  /** Answers for the tools that Reins itself provides. */
  runBuiltin: (call: FrozenCall) => Promise<Outcome & Pick<Report, "labels">>;
}

/** Makes one attempt at a call whose intent has just been committed. This is the only place where a server sends one. */
export async function executeCall(call: FrozenCall, tool: LiveTool, execution: Execution): Promise<Report> {
  const { workspaceId, sessionId, sessionIds = [sessionId], signal, runBuiltin } = execution;
  const { route } = tool;
  if (!call.dispatch) throw new Error(`${call.id} was not dispatched.`);
  using _call = callUnderWay();
  // Ahead of new decisions, so that what is committed is never long in being sent.
  await takeTurn({ urgent: true });
  const attempt = { invocationId: call.id, attempt: call.dispatch.attempt };
  const files = await readFilesOf({ workspaceId, sessionIds }, route, call.frozen.arguments).catch(messageOf);
  if (typeof files === "string")
    return { ...attempt, status: "not_sent", text: `Its files could not be read: ${files}`, source: { kind: "reins" } };
  const outcome =
    route?.kind === "http" || route?.kind === "mcp" || route?.kind === "postgres"
      ? await execute(route, {
          invocationId: call.id,
          workspaceId,
          arguments: call.frozen.arguments,
          files,
          isRead: call.facts.effect === "read",
          timeoutSeconds: tool.timeoutSeconds,
          sendBy: call.dispatch.sendBy,
          expect: call.preview?.kind === "runner" ? call.preview.expect : undefined,
          signal,
        })
      : await runBuiltin(call);
  return untilWritten(() => toReport({ workspaceId, sessionId }, attempt, outcome));
}

/** Stores an outcome's bytes, so that its evidence can name them. */
export async function toReport(
  session: { workspaceId: string; sessionId: string },
  attempt: Pick<Report, "invocationId" | "attempt">,
  { blobs, ...outcome }: Outcome,
): Promise<Report> {
  return { ...outcome, ...attempt, blobs: blobs?.length ? await storeBlobs(session, blobs) : undefined };
}
