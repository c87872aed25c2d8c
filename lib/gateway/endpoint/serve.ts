// The model endpoint: an outside agent's requests to its model pass through here, and the model's calls are held.
import { currentAuthority } from "@/lib/authority/authority";
import { AppError, messageOf } from "@/lib/base/errors";
import type { JsonObject } from "@/lib/base/json";
import { refuseArchived } from "@/lib/catalog/agents/archived";
import type { Authority } from "@/lib/catalog/authority-types";
import { mostTokens } from "@/lib/planners/context/size";
import { outputLimitOf } from "@/lib/planners/model/output-limit";
import { contextWindowOf, maxCostOf } from "@/lib/planners/prices";
import { latestEditOf } from "@/lib/state/call";
import type { RunState } from "@/lib/state/run-state";
import { agentIn, type Client, scopeIn } from "../client";
import { currentRunOf } from "../client-run";
import { type Answering, type Exchange, patienceOf, RelayError, respond } from "./exchange";
import { type HeldTurn, heldTurnsIn } from "./held-turn";
import { type History, isPrompt, marksOf, positionOf, readHistory, seenAt } from "./history";
import { holdCalls } from "./hold";
import type { Protocol } from "./protocols/protocol";
import { Relay, sizeOf } from "./relay";
import { recordNews } from "./request-record";
import { refuseIfSpent } from "./spent-budget";
import { modelIdsOf, targetOf } from "./target";
import { askProvider, KEY_REFUSED } from "./upstream";

export interface ModelRequest {
  protocol: Protocol;
  body: JsonObject;
  headers: Headers;
  signal: AbortSignal;
  /** Words an error for a stream that has begun. */
  explain: (error: unknown) => string;
}

/** A turn whose calls the client has not all had. `retold` says that it lacks the model's words too. */
interface Unfinished {
  turn: HeldTurn;
  sent: number;
  retold: boolean;
  /** The user has said something since. */
  dropped: boolean;
}

/** The turn that answered this very history, or this history before its latest prompt, and that never arrived. */
function lostTurnOf({ entries }: History, run: RunState, { protocol, body }: ModelRequest): Unfinished | undefined {
  const marks = marksOf(entries);
  const lastResult = marks.findLastIndex(({ kind }) => kind === "result");
  const turn = heldTurnsIn(run).findLast(
    ({ path, after, calls }) =>
      path === protocol.path &&
      after.length > lastResult &&
      !calls.some(({ call }) => latestEditOf(call, run.calls).evidence?.source.kind === "self_reported") &&
      positionOf(marks.slice(0, after.length), body).hash === after.hash,
  );
  if (!turn) return undefined;
  const since = entries.slice(entries.findLastIndex((entry) => entry === marks.at(-1)) + 1);
  const retold = !since.some((entry) => entry.kind === "said" && entry.role === "assistant");
  return { turn, sent: 0, retold, dropped: marks.length > turn.after.length };
}

/** The history's last turn, if it has calls that are still to be sent. */
function partTurnOf(history: History): Unfinished | undefined {
  const { entries } = history;
  const lastCall = entries.findLastIndex(({ kind }) => kind !== "said");
  const seen = seenAt(history, entries[lastCall]);
  if (!seen) return undefined;
  const { turn, sent } = seen;
  // Refusals that are all that is left reach the model with no further round.
  const waits = turn.calls
    .slice(sent)
    .some(({ call }) => ["pending", "running"].includes(latestEditOf(call, turn.state.calls).status));
  return waits ? { turn, sent, retold: false, dropped: entries.slice(lastCall).some(isPrompt) } : undefined;
}

function resume({ client, agent, reply, signal, holdUntil }: Exchange, { turn, sent, retold }: Unfinished): Answering {
  return (write) => {
    write(reply.replay(turn.id, retold ? turn.items : []));
    const inText = agent.config.clientRefusals === "text";
    return holdCalls(client, { turn, sent, inText, ms: holdUntil() - performance.now(), signal });
  };
}

function refuseIfStopped(authority: Authority, client: Client, run?: RunState): void {
  const reason = scopeIn(authority, client).stopped ?? (run?.paused ? "This session's run is paused." : undefined);
  if (reason) throw new AppError("forbidden", reason);
}

/** Answers a request for the model's next turn: from a turn that is still held, or else from the provider. */
export async function serveTurn(client: Client, request: ModelRequest): Promise<Response> {
  const { protocol, body, headers, explain } = request;
  const holdUntil = patienceOf(headers, body.stream === true);
  const entries = protocol.split(body);
  const [authority, run, history] = await Promise.all([
    currentAuthority(client.workspaceId),
    currentRunOf(client),
    readHistory(client, entries),
  ]);
  refuseArchived(authority, client.agentId);
  const agent = agentIn(authority, client);
  const target = targetOf(agent.config, authority, protocol, body);
  const left = new AbortController();
  const ending = { signal: AbortSignal.any([request.signal, left.signal]), leave: () => left.abort() };
  const exchange = { ...request, ...ending, client, authority, agent, target, holdUntil, reply: protocol.reply(body) };
  const unfinished = (run && lostTurnOf(history, run, request)) ?? partTurnOf(history);
  const news = { history, dropped: unfinished?.dropped ? [unfinished.turn] : [] };
  if (unfinished && !unfinished.dropped) {
    await recordNews(client, news);
    return respond(exchange, resume(exchange, unfinished), explain);
  }
  try {
    refuseIfStopped(authority, client, run);
  } catch (error) {
    await recordNews(client, news);
    throw error;
  }
  // The model must be told of withdrawn calls as it will be told from now on.
  if (unfinished && (await recordNews(client, news))) news.history = await readHistory(client, entries);
  const answer = await new Relay(exchange, news).send();
  return answer instanceof Response ? answer : respond(exchange, answer, explain);
}

/** Relays Messages' count of tokens, which makes no call. It is free, but its prompt leaves, so whatever holds a turn holds it. */
export async function countTokens(client: Client, request: ModelRequest): Promise<Response> {
  const { protocol, body } = request;
  const [authority, run] = await Promise.all([currentAuthority(client.workspaceId), currentRunOf(client)]);
  refuseArchived(authority, client.agentId);
  refuseIfStopped(authority, client, run);
  const { config } = agentIn(authority, client);
  const target = targetOf(config, authority, protocol, body);
  await refuseIfSpent(authority, client, run, () => {
    const output = outputLimitOf({ agent: config, transcript: [] }, target.model);
    return maxCostOf(target, mostTokens(sizeOf(body), contextWindowOf(target)), output);
  });
  try {
    const response = await askProvider({ ...request, target }, `${protocol.path}/count_tokens`, body);
    const [{ ok, status }, text] = [response, authority.mask(await response.text())];
    if (status === 401) throw new Error(KEY_REFUSED);
    if (!ok && status < 400) throw new Error(String(status));
    return new Response(text, { status, headers: { "content-type": "application/json" } });
  } catch (error) {
    throw new RelayError(`The provider ${target.provider.name} failed: ${authority.mask(messageOf(error))}`);
  }
}

/** The models that a client may ask for, in a list that the SDKs of both OpenAI and Anthropic read. */
export async function listModels(client: Client): Promise<JsonObject> {
  const ids = modelIdsOf(agentIn(await currentAuthority(client.workspaceId), client).config);
  const data = ids.map((id) => ({
    id,
    object: "model",
    type: "model",
    display_name: id,
    created: 0,
    owned_by: "reins",
  }));
  return { object: "list", data, has_more: false };
}
