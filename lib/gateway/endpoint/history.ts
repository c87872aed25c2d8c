// The client's history has stand-ins, and a turn that was sent in rounds. The provider must see what it really said.
import { createHash } from "node:crypto";
import { type JsonObject, objectOf, objectsIn } from "@/lib/base/json";
import { ENDPOINT_LIMITS } from "@/lib/base/limits/endpoint";
import { shorten } from "@/lib/base/text";
import { statement } from "@/lib/db/sql";
import { loadRun, loadRunAt } from "@/lib/engine/load";
import { latestEditOf } from "@/lib/state/call";
import { editNotice, resultOf } from "@/lib/state/result";
import type { RunState } from "@/lib/state/run-state";
import type { Client } from "../client";
import { type HeldTurn, heldTurnsIn, type Position } from "./held-turn";
import type { Entry, Protocol } from "./protocols/protocol";
import { readCallId } from "./stand-ins";

export type Result = Extract<Entry, { kind: "result" }>;

/** A held turn that a history has calls of. */
export interface Seen {
  turn: HeldTurn;
  /** How many of its calls the client has been sent, or a refusal of them. */
  sent: number;
  /** By invocation. With `ran`, it is the tool's own, and not the answer to a stand-in. */
  results: Map<string, Result & { ran: boolean }>;
}

export interface History {
  entries: Entry[];
  /** By the id of each of their invocations. */
  turns: Map<string, Seen>;
}

// Only a member's own calls to this agent, or an id would be enough to read another's.
const selectRuns = statement<{ id: string; seq: number; ended: boolean }>(`
  SELECT r.id, r.seq, r."endedAt" IS NOT NULL AS ended FROM "Run" r JOIN "Session" s ON s.id = r."sessionId"
  WHERE r.id IN (SELECT "runId" FROM "Invocation" WHERE id = ANY ($1)) AND s."erasedAt" IS NULL
    AND r."workspaceId" = $2 AND r."agentId" = $3 AND r."requesterId" = $4`);

const ownIdOf = (entry: Entry): ReturnType<typeof readCallId> =>
  entry.kind === "said" ? undefined : readCallId(entry.id);

export async function readHistory({ workspaceId, agentId, actor }: Client, entries: Entry[]): Promise<History> {
  const ids = new Set(entries.flatMap((entry) => ownIdOf(entry)?.invocationId ?? []));
  const rows = ids.size > 0 ? await selectRuns([[...ids], workspaceId, agentId, actor.memberId]) : [];
  // `loadRun` would ask again of each ended run whether it is erased: a query for every earlier prompt.
  const runs: RunState[] = [];
  for (const { id, seq, ended } of rows)
    runs.push(ended ? await loadRunAt(workspaceId, { runId: id, seq }) : (await loadRun(workspaceId, id, seq)).state);
  const turns = new Map<string, Seen>();
  for (const turn of runs.flatMap(heldTurnsIn)) {
    const seen = { turn, sent: 0, results: new Map() };
    if (turn.calls.some(({ call }) => ids.has(call.id))) for (const { call } of turn.calls) turns.set(call.id, seen);
  }
  for (const entry of entries) {
    const own = ownIdOf(entry);
    const seen = own && turns.get(own.invocationId);
    if (!seen) continue;
    const index = seen.turn.calls.findIndex(({ call }) => call.id === own.invocationId);
    seen.sent = Math.max(seen.sent, own.role === "waiting" ? index : index + 1);
    if (entry.kind === "result" && own.role !== "waiting" && !seen.results.get(own.invocationId)?.ran)
      seen.results.set(own.invocationId, { ...entry, ran: own.role === "released" });
  }
  return { entries, turns };
}

export function seenAt({ turns }: History, entry: Entry | undefined): Seen | undefined {
  return entry && turns.get(ownIdOf(entry)?.invocationId ?? "");
}

/** What tells one request from another. A retry may add the model's words or a reminder, and reshape the rest. */
export function marksOf(entries: readonly Entry[]): Entry[] {
  const instructs = (entry: Entry, i: number): boolean => i === 0 && entry.kind === "said" && entry.role !== "user";
  return entries.filter((entry, i) => entry.kind === "result" || isPrompt(entry) || instructs(entry, i));
}

/** The tools count too, since a client asks for a title with the same words and none. So does a history that the provider keeps. */
export function positionOf(
  marks: readonly Entry[],
  { tools, previous_response_id: previous, conversation }: JsonObject,
): Position {
  const names = objectsIn(tools).map((tool) => tool.name ?? objectOf(tool.function).name);
  const hash = createHash("sha256").update(JSON.stringify([names, previous, conversation]));
  for (const mark of marks) hash.update(JSON.stringify(mark.kind === "said" ? mark.text : mark.id));
  return { length: marks.length, hash: hash.digest("hex") };
}

/** What clients add in the user's name. */
const CONTEXT =
  /^\s*(<(system-reminder|task-notification|subagent_notification|environment_context|user_instructions|turn_aborted)>|# AGENTS\.md instructions)/;

export function isPrompt(entry: Entry): boolean {
  return entry.kind === "said" && entry.role === "user" && entry.text.trim() !== "" && !CONTEXT.test(entry.text);
}

/** The user's latest words. They are `fresh` if the model has not answered them. */
export function promptIn(entries: readonly Entry[]): { text: string; fresh: boolean } {
  const byModel = (entry: Entry): boolean => entry.kind !== "said" || entry.role === "assistant";
  const last = entries.findLastIndex(isPrompt);
  const upTo = entries.slice(0, last + 1);
  const texts = upTo
    .slice(upTo.findLastIndex(byModel) + 1)
    .flatMap((entry) => (entry.kind === "said" && isPrompt(entry) ? [entry.text] : []));
  const text = shorten(texts.join("\n\n"), ENDPOINT_LIMITS.promptChars).toWellFormed();
  return { text, fresh: last >= 0 && !entries.slice(last).some(byModel) };
}

/** Puts each call back among what the model said around it, which has come to stand before them all. */
function addCalls(restored: Entry[], { turn }: Seen, { message }: Entry, protocol: Protocol): void {
  const spoken = restored.length - 1 - restored.findLastIndex((it) => it.kind !== "said" || it.role !== "assistant");
  for (const { wire, place } of turn.calls) {
    const saidAfter = Math.max(0, Math.min(turn.items.length - place, spoken));
    restored.splice(restored.length - saidAfter, 0, { kind: "call", id: wire.id, wire: protocol.call(wire), message });
  }
}

function resultsOf({ turn: { calls, state }, results }: Seen, protocol: Protocol): Entry[] {
  return calls.map(({ call, wire }) => {
    const given = results.get(call.id);
    const told = resultOf(call, state.calls);
    const notice = given?.ran ? editNotice(latestEditOf(call, state.calls)) : told.text;
    const result = protocol.result(wire, notice, { wire: given?.wire, ran: given?.ran ?? false });
    return { kind: "result", id: wire.id, text: notice, wire: result, message: given?.message ?? {} };
  });
}

/** The history for the provider. It comes out the same for every request, as signatures and caches need. */
export function restore(history: History, protocol: Protocol): Entry[] {
  const restored: Entry[] = [];
  const done = new Set<Seen>();
  for (const entry of history.entries) {
    const seen = seenAt(history, entry);
    if (!seen) {
      if (ownIdOf(entry)?.role !== "waiting") restored.push(entry);
    } else if (!done.has(seen)) {
      done.add(seen);
      // A request that begins with results continues a response that the provider has kept.
      if (entry.kind === "call") addCalls(restored, seen, entry, protocol);
      restored.push(...resultsOf(seen, protocol));
    }
  }
  return restored;
}
