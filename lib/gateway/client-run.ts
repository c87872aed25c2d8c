import { LRUCache } from "lru-cache";
import { authorOf } from "@/lib/access/actor";
import { AppError, isAppError } from "@/lib/base/errors";
import { sha256Hex } from "@/lib/base/hash";
import { GATEWAY_LIMITS } from "@/lib/base/limits/gateway";
import { processWide } from "@/lib/base/process-wide";
import { refuseArchived } from "@/lib/catalog/agents/archived";
import { db } from "@/lib/db/client";
import { statement } from "@/lib/db/sql";
import { actAndAdvance } from "@/lib/engine/act-on-run";
import { conclude } from "@/lib/engine/completion/conclude";
import { newRun } from "@/lib/engine/create";
import type { DatabaseQueries } from "@/lib/engine/database-queries";
import { endRun } from "@/lib/engine/end";
import { launchRun } from "@/lib/engine/launch";
import { loadRun } from "@/lib/engine/load";
import { requireRoomForRun, sessionForKey } from "@/lib/engine/session-key";
import { urgentStop } from "@/lib/engine/stops";
import type { UnitOfWork } from "@/lib/engine/unit-of-work";
import { watchRun } from "@/lib/engine/watch";
import { kindOf } from "@/lib/policy/criterion-kind";
import { isAnswered } from "@/lib/state/model-requests";
import type { RunState } from "@/lib/state/run-state";
import { agentIn, type Client, scopeIn } from "./client";

/** Only a first guess: the run's own journal says whether it still takes calls. */
const lastRuns = processWide(
  "gateway-runs",
  () => new LRUCache<string, string>({ max: GATEWAY_LIMITS.rememberedSessions }),
);

function sessionKeyOf({ tokenId, session = "" }: Client): string {
  return `gateway:${tokenId}:${session}`;
}

async function describeCalls({ tokenId, session }: Client): Promise<string> {
  const token = await db().token.findUniqueOrThrow({ where: { id: tokenId }, select: { name: true } });
  return `Calls with the gateway token “${token.name}”${session ? `, in the session ${session}` : ""}`;
}

const selectCurrent = statement<{ id: string; seq: number }>(`
  SELECT r.id, r.seq FROM "Session" s JOIN "Run" r ON r."sessionId" = s.id AND r.position = s.runs
  WHERE s."workspaceId" = $1 AND s.key = $2 AND r."endedAt" IS NULL`);

/** The session's run, if it has one that has not ended. */
export async function currentRunOf(client: Client): Promise<RunState | undefined> {
  const [row] = await selectCurrent([client.workspaceId, sha256Hex(sessionKeyOf(client))]);
  if (!row) lastRuns.delete(sessionKeyOf(client));
  return row && (await loadRun(client.workspaceId, row.id, row.seq)).state;
}

const selectLatest = statement<{ sessionId: string; runs: number; id: string | null; ended: boolean }>(`
  SELECT s.id AS "sessionId", s.runs, r.id, r."endedAt" IS NOT NULL AS ended FROM "Session" s LEFT JOIN LATERAL (
    SELECT id, "endedAt" FROM "Run" WHERE "sessionId" = s.id AND position IS NOT NULL ORDER BY position DESC LIMIT 1) r ON true
  WHERE s."workspaceId" = $1 AND s.key = $2 AND s."erasedAt" IS NULL`);

/** The session's latest run, or the next one if that has ended or is `spent`. Racing requests all get the same. */
async function findRun(client: Client, prompt: string | undefined, spent?: string): Promise<string> {
  const { workspaceId, actor } = client;
  const [latest] = await selectLatest([workspaceId, sha256Hex(sessionKeyOf(client))]);
  if (latest) requireRoomForRun(latest);
  // If another request made the session just now, the key below finds its first run.
  const sessionId = latest?.sessionId ?? (await sessionForKey(workspaceId, sessionKeyOf(client)));
  if (latest?.id && !latest.ended && latest.id !== spent) return latest.id;
  const { prompt: asked, ...where } = client.task ?? {};
  const input = prompt || asked || (await describeCalls(client));
  const origin = { kind: "gateway", ...where } as const;
  const idempotency = { key: `gateway:${sessionId}:${latest?.id ?? "first"}`, requestHash: "" };
  const launched = await launchRun(client, idempotency, (authority) =>
    newRun(agentIn(authority, client), { sessionId, input, origin, requester: authorOf(actor) }),
  );
  return "state" in launched ? launched.state.id : launched.earlierRunId;
}

/** Until it starts, a run does not know its session's history, so no call can be judged in it. */
async function awaitStart(workspaceId: string, runId: string): Promise<void> {
  using watch = watchRun(runId, (hint) => "seq" in hint, { ms: GATEWAY_LIMITS.startSeconds * 1000 });
  do {
    const { state } = await loadRun(workspaceId, runId);
    if (state.started ?? state.ended) return;
  } while (await watch.next());
  throw new AppError("unavailable", "The session's run has not started yet, so this call was not taken. Try again.");
}

/** Only a later prompt counts, or two terminals in one session would end each other's runs at every call. */
function hasNewPrompt({ created: { origin }, relayed }: RunState, { task }: Client): boolean {
  // The model endpoint sees for itself where a run ends.
  return !relayed && origin.kind === "gateway" && task !== undefined && task.promptedAt > (origin.promptedAt ?? 0);
}

/** A process that lacks a run reads all of it, so a large one makes way, if nothing would start again with the next. */
function isLarge({ state, scope, authority, size }: UnitOfWork): boolean {
  if (size.journalChars < GATEWAY_LIMITS.runChars || state.calls.size < GATEWAY_LIMITS.callsPerLargeRun) return false;
  const limits = scope.levels.flatMap(({ policies }) => policies.flatMap((policy) => policy.limits));
  const goesByRun =
    limits.some(({ per }) => per === "run") ||
    authority.grants.some(({ runId }) => runId === state.id) ||
    state.created.criteria.length > 0 ||
    scope.agent.config.limits.usd !== undefined;
  return !goesByRun && !state.relayed && !state.paused;
}

/** A run keeps its agent version, so a tool that was added since needs a new run. So does a run that has grown long. */
function whyOutgrown(unit: UnitOfWork, client: Client, name: string): string | undefined {
  const { state, scope, authority } = unit;
  if (state.open.length > 0 || state.requests.length > 0) return undefined;
  if (isAnswered(state)) return "The client went on before its answer was checked.";
  if (hasNewPrompt(state, client)) return "The client went on with a new prompt.";
  if (state.calls.size >= GATEWAY_LIMITS.callsPerRun) return `The run reached ${GATEWAY_LIMITS.callsPerRun} calls.`;
  if (isLarge(unit)) return `The run reached ${GATEWAY_LIMITS.runChars / 1e6} MB, and the session goes on in the next.`;
  if (scope.tools.has(name) || scope.byAlias.has(name)) return undefined;
  const { tools, byAlias } = scopeIn(authority, client);
  return tools.has(name) || byAlias.has(name) ? "The client went on with a newer version of the agent." : undefined;
}

function endOutgrown(unit: UnitOfWork, reason: string): void {
  // Only checks can be settled on the spot, and the client is waiting.
  const { criteria } = unit.state.created;
  if ((criteria.length > 0 || isAnswered(unit.state)) && criteria.every((each) => kindOf(each) === "check"))
    conclude(unit, { mayGoOn: false, keepCopies: true });
  else endRun(unit, { stopReason: "done", reason });
}

/** Adds to the client's current run, which is made if there is none. It is given the call that `act` would add, and any `prompt` for a new run. */
export async function inClientRun(
  client: Client,
  { id, name, prompt }: { id: string; name: string; prompt?: string },
  act: (unit: UnitOfWork, queries: DatabaseQueries, inLoop: boolean) => Promise<string>,
): Promise<{ state: RunState; invocationId: string }> {
  const key = sessionKeyOf(client);
  async function attempt(
    unit: UnitOfWork,
    queries: DatabaseQueries,
    inLoop: boolean,
  ): Promise<{ invocationId: string } | "spent" | "queued"> {
    const { state, scope, now } = unit;
    if (state.calls.has(id)) return { invocationId: id };
    refuseArchived(unit.authority, client.agentId);
    if (state.ended ?? urgentStop(state, scope.agent.config.limits, now)) return "spent";
    if (!state.started) return "queued";
    const outgrown = whyOutgrown(unit, client, name);
    if (outgrown === undefined) return { invocationId: await act(unit, queries, inLoop) };
    endOutgrown(unit, outgrown);
    return "spent";
  }

  let guess = lastRuns.get(key);
  for (let runId = guess ?? (await findRun(client, prompt)); ; guess = undefined) {
    const committed = await actAndAdvance(client, runId, attempt).catch((error: unknown) => {
      // The run that was remembered may have been erased since.
      if (guess && isAppError(error) && error.code === "conflict") return undefined;
      throw error;
    });
    if (!committed) runId = await findRun(client, prompt);
    else if (committed.decision === "spent") runId = await findRun(client, prompt, runId);
    else if (committed.decision === "queued") await awaitStart(client.workspaceId, runId);
    else {
      lastRuns.set(key, runId);
      return { state: committed.state, ...committed.decision };
    }
  }
}
