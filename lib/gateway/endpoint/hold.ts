import { AppError } from "@/lib/base/errors";
import { processWide } from "@/lib/base/process-wide";
import { settings } from "@/lib/base/settings";
import { loadRun } from "@/lib/engine/load";
import type { UnitOfWork } from "@/lib/engine/unit-of-work";
import { watchRun } from "@/lib/engine/watch";
import { giveUp } from "@/lib/gate/outcome";
import type { Querying } from "@/lib/gate/queries";
import { latestEditOf } from "@/lib/state/call";
import { resultOf } from "@/lib/state/result";
import type { Client } from "../client";
import { commitRelease } from "../commit-release";
import { tryRelease } from "../own-tools";
import { submittedIn } from "../submit";
import { inputFor } from "./client-tools";
import type { HeldTurn } from "./held-turn";
import type { Ending, WireCall } from "./protocols/protocol";
import { standIn } from "./stand-ins";

type Decided = { released: WireCall } | { invocationId: string; reason: string };

export interface Hold {
  turn: HeldTurn;
  /** How many of its calls the client has had. */
  sent: number;
  /** The client fails on an unknown tool. */
  inText: boolean;
  ms: number;
  signal: AbortSignal;
}

/** The latest request for each held turn. One that a retry has replaced may be dead without knowing it. */
const holders = processWide("endpoint-holders", () => new Map<string, AbortController>());

/** Releases or refuses calls in the model's order, up to the first that must wait. */
function* decideNext(unit: UnitOfWork, { turn, sent }: Hold): Querying<Decided[]> {
  const decided: Decided[] = [];
  for (const { call, wire } of turn.calls.slice(sent)) {
    const { id } = call;
    const latest = (): typeof call => latestEditOf(submittedIn(unit.state, id).call, unit.state.calls);
    if (latest().status === "running")
      giveUp(unit, latest(), "It was released, but its client asked again without reporting on it.");
    const { status } = yield* tryRelease(unit, id);
    if (status === "pending") break;
    if (status === "refused") {
      decided.push({ invocationId: id, reason: resultOf(latest(), unit.state.calls).text });
      continue;
    }
    const changed = latest().id !== id || latest().bound;
    decided.push({ released: { ...wire, id, arguments: changed ? inputFor(latest(), wire, turn) : wire.arguments } });
  }
  return decided;
}

/** Nothing while a client that takes no stand-ins has only refusals to be sent, and more to wait for. */
function endingOf(decided: Decided[], { turn, sent, inText }: Hold): Ending | undefined {
  if (decided.length === 0) return undefined;
  if (!inText) {
    return {
      calls: decided.map((it) => ("released" in it ? it.released : standIn(it.invocationId, "refused", it.reason))),
    };
  }
  // Beside a call that runs, a refusal reaches the model with that call's result.
  const calls = decided.flatMap((it) => ("released" in it ? [it.released] : []));
  if (calls.length > 0) return { calls };
  if (sent + decided.length < turn.calls.length) return undefined;
  const lines = decided.map((it, i) => `${turn.calls[sent + i]?.wire.name}: ${"reason" in it ? it.reason : ""}`);
  return { calls, text: lines.join("\n") };
}

async function isOpen({ workspaceId }: Client, runId: string, invocationId: string): Promise<boolean> {
  const { state } = await loadRun(workspaceId, runId);
  return ["pending", "running"].includes(latestEditOf(submittedIn(state, invocationId).call, state.calls).status);
}

/** Waits until there is something to send of a turn's calls, or until the client must be told to ask again. */
export async function holdCalls(client: Client, hold: Hold): Promise<Ending> {
  const { turn, sent, inText, ms } = hold;
  const id = turn.calls[sent]?.call.id ?? "";
  const own = new AbortController();
  const signal = inText ? AbortSignal.any([hold.signal, own.signal]) : hold.signal;
  holders.get(id)?.abort();
  holders.set(id, own);
  try {
    using watch = watchRun(turn.state.id, (hint) => "seq" in hint, { ms: inText ? Infinity : ms, signal });
    // Nothing is released to a client that has gone, so its retry still finds the calls.
    while (!signal.aborted) {
      if (own.signal.aborted) {
        // It only watches. If it is alive and were sent away at once, the two would replace each other without end.
        if (!(await isOpen(client, turn.state.id, id))) break;
      } else {
        const { decision } = await commitRelease(client, turn.state.id, signal, (unit) => decideNext(unit, hold));
        const ending = endingOf(decision, hold);
        if (ending) return ending;
      }
      if (!(await watch.next())) break;
    }
  } finally {
    if (holders.get(id) === own) holders.delete(id);
  }
  if (inText)
    throw new AppError("unavailable", "Reins stopped holding this request. Its calls still wait: send it again.");
  return { calls: [standIn(id, "waiting", `A call waits in Reins: ${settings().url}/runs/${turn.state.id}`)] };
}
