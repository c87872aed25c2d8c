import { failureOf } from "@/app/_server/failure";
import { readJsonBody } from "@/app/api/v1/_rest/body";
import { bearerOf } from "@/lib/access/bearer";
import { AppError, notFound, parseInput } from "@/lib/base/errors";
import { API_LIMITS } from "@/lib/base/limits/access";
import { LINK_LIMITS } from "@/lib/base/limits/runners";
import { inTurnOf } from "@/lib/base/turns";
import type { Scheduler } from "@/lib/engine/wake";
import { MESSAGES, PROTOCOL_HEADER, PROTOCOL_VERSION } from "@/lib/environments/runner/protocol";
import { pairRunner } from "@/lib/runners/create-runner";
import { answerRunner, authenticateRunner, isRunnerMessage } from "@/lib/runners/link/messages";

async function answer(name: string, request: Request, scheduler?: Scheduler): Promise<object> {
  const body = async (maxBytes: number, workspaceId?: string): Promise<unknown> =>
    (await readJsonBody(request, maxBytes, workspaceId)).value;
  if (request.headers.get(PROTOCOL_HEADER) !== String(PROTOCOL_VERSION)) {
    throw new AppError(
      "invalid",
      `This server speaks runner protocol ${PROTOCOL_VERSION}. Use a runner of the server's release.`,
    );
  }
  if (name === "pair")
    return pairRunner(parseInput(MESSAGES.pair.request, await body(API_LIMITS.publicBodyBytes)).code);
  if (!isRunnerMessage(name)) throw notFound("That message");
  const runner = await authenticateRunner(bearerOf(request.headers.get("authorization")));
  const message = await body(LINK_LIMITS.messageBytes, runner.workspaceId);
  return inTurnOf(runner.workspaceId, () =>
    answerRunner(runner, name, message, { disconnected: request.signal, scheduler }),
  );
}

/** The server's end of the runner link. It has a version of its own, and so is not part of the REST API. */
export async function serveRunner(request: Request, message: string, scheduler?: Scheduler): Promise<Response> {
  try {
    return Response.json(await answer(message, request, scheduler));
  } catch (cause) {
    if (request.signal.aborted) return new Response(null, { status: 499 });
    const { status, ...error } = failureOf(cause);
    return Response.json({ error }, { status });
  }
}
