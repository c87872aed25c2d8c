import { setTimeout as sleep } from "node:timers/promises";
import { PLANNER_LIMITS } from "@/lib/base/limits/planners";
import type { Spend, Usage } from "@/lib/journal/events/planner";
import { describeFailure, type PlannerFailure } from "../failure";
import { redactorFor, redactPart } from "../filters";
import { costOf } from "../prices";
import { believedUsage } from "../reported-usage";
import type { PlanRequest, PlanResult, ProposedPart } from "../types";
import { type Binding, retire, type Step } from "./binding";
import { type Ending, type Observation, type OpenCall, statusOfError } from "./harness";
import { callHash, type Mark, markOf, markPart } from "./mark";
import { Outbox } from "./outbox";
import { waitBeforeLook } from "./pace";

/** The longest wait between two looks at a harness's session. */
const HARNESS_POLL_MS = 2000;

const FIRST_POLL_MS = 50;

/** What the journal has of a session: its latest mark, and the hash of each call that it proposed, by the call's id. */
function journalled({ transcript }: PlanRequest, session: string): { mark: Mark; proposed: Map<string, unknown> } {
  let latest: Mark | undefined;
  const proposed = new Map<string, unknown>();
  for (const entry of transcript) {
    const mark = entry.role === "assistant" ? markOf(entry.parts) : undefined;
    if (entry.role !== "assistant" || mark?.session !== session) continue;
    latest = mark;
    for (const part of entry.parts) if (part.type === "call") proposed.set(part.callId, part.provider?.reins?.hash);
  }
  return { mark: latest ?? { session, cursor: { heard: 0 }, usage: { input: 0, output: 0 } }, proposed };
}

/** A provider's totals can be revised downwards. What was counted stays counted, and unknown is not free. */
function spentSince({ usage: before }: Mark, { usage: now }: Observation, { target }: Step): Spend & { total: Usage } {
  const added = (kind: keyof Usage): number => (now?.[kind] ?? 0) - (before[kind] ?? 0);
  const usage = believedUsage({
    input: added("input"),
    output: added("output"),
    cacheRead: added("cacheRead"),
    cacheWrite: added("cacheWrite"),
  });
  const sum = (kind: keyof Usage): number => (before[kind] ?? 0) + (usage[kind] ?? 0);
  const total = {
    input: sum("input"),
    output: sum("output"),
    cacheRead: sum("cacheRead"),
    cacheWrite: sum("cacheWrite"),
  };
  return { usage, total, costUsd: now ? costOf(target, usage) : null };
}

function turnFrom(step: Step, mark: Mark, seen: Observation, calls: OpenCall[]): PlanResult {
  const { total, ...spend } = spentSince(mark, seen, step);
  const text = seen.said.filter(Boolean).join("\n\n");
  const parts: ProposedPart[] = [markPart({ session: mark.session, cursor: seen.cursor, usage: total })];
  if (text) parts.push(redactPart({ type: "text", text }, redactorFor(step.request)));
  for (const call of calls) {
    const { id: callId, name, rawArguments } = call;
    parts.push({ type: "call", callId, name, rawArguments, provider: { reins: { hash: callHash(call) } } });
  }
  const cut = seen.ending?.kind === "cut" ? seen.ending.why : undefined;
  return { kind: "turn", model: step.target.model, parts, ...(cut && { cut }), ...spend };
}

function faultIn({ violation, calls, said }: Observation, proposed: Map<string, unknown>): PlannerFailure | undefined {
  const refuse = (reason: string): PlannerFailure => ({ cause: "refused", reason });
  if (violation) return refuse(`The harness's session reached outside the gate: ${violation}.`);
  if (calls.some((call) => proposed.has(call.id) && proposed.get(call.id) !== callHash(call))) {
    return refuse("The harness changed a call after proposing it.");
  }
  const chars = [...said, ...calls.map(({ rawArguments }) => rawArguments)].reduce((sum, text) => sum + text.length, 0);
  const tooLarge = chars > PLANNER_LIMITS.turnChars || calls.length > PLANNER_LIMITS.turnParts;
  return tooLarge ? refuse("The harness's reply is larger than Reins accepts.") : undefined;
}

/** A budget that was raised or removed since the session began moves the vendor's cap too. */
async function followBudget(step: Step, { remoteId }: Binding, mark: Mark, { capCents }: Observation): Promise<void> {
  const { roomCents, target, harness } = step;
  if (capCents === undefined) return;
  if (roomCents === undefined) return harness.setCap(remoteId, null);
  const wanted = roomCents + Math.round((costOf(target, mark.usage) ?? 0) * 100);
  // Rounding alone can move it by a cent.
  if (wanted > capCents + 1) await harness.setCap(remoteId, wanted);
}

function failureOf(ending: Extract<Ending, { kind: "failed" }>, { target, request }: Step): PlannerFailure {
  return {
    cause: ending.cause,
    reason: describeFailure(ending.reason, target.provider, request.authority.mask).reason,
  };
}

/**
 * Brings a session up to date with the transcript, and waits for its next calls or its claim to be done. It depends
 * only on the journal, the record of deliveries and what the provider shows, so it can be cut off anywhere and run again.
 */
export async function reconcile(step: Step, binding: Binding): Promise<PlanResult> {
  const { request, target, hooks, harness } = step;
  const { silenceSeconds = PLANNER_LIMITS.silenceSeconds } = request.agent.modelOptions ?? {};
  const { mark, proposed } = journalled(request, binding.id);
  const outbox = await Outbox.load(step, binding);

  /** If the cause is a passing one, the next step begins a new session. */
  async function giveUp(failure: PlannerFailure, seen?: Observation): Promise<PlanResult> {
    await retire(binding.id, failure.reason);
    const spent = seen && spentSince(mark, seen, step);
    return { kind: "failed", model: target.model, ...failure, usage: spent?.usage, costUsd: spent?.costUsd };
  }

  let cancelled = false;
  let progress = { cursor: "", at: performance.now() };
  for (let pollMs = FIRST_POLL_MS; ; pollMs = Math.min(pollMs * 3, HARNESS_POLL_MS)) {
    const waitMs = waitBeforeLook(target.provider);
    if (waitMs > 0) await sleep(waitMs, undefined, { signal: hooks.signal });
    const seen = await harness.observe(binding.remoteId, mark.cursor).catch((error: unknown) => {
      if (statusOfError(error) !== 404) throw error;
    });
    if (!seen) return giveUp({ cause: "transient", reason: "The provider no longer has the harness's session." });
    const { ending, cursor } = seen;
    const fault = faultIn(seen, proposed) ?? (ending?.kind === "failed" ? failureOf(ending, step) : undefined);
    if (fault) return giveUp(fault, seen);

    if (pollMs === FIRST_POLL_MS) await followBudget(step, binding, mark, seen);
    await outbox.settle(seen);
    // A message that was accepted may not have been applied yet. Until it is, what the session shows is out of date.
    if (!(await outbox.sendResults(seen)) && cursor.heard >= outbox.messagesSent) {
      const calls = seen.calls.filter(({ id }) => !proposed.has(id));
      if (outbox.hasMessage) {
        // The turn is ended first, so that no call made in ignorance of the message reaches the gate.
        if (ending) await outbox.sendMessage();
        else if (!cancelled) await harness.cancel(binding.remoteId);
        cancelled = true;
      } else if (ending?.kind === "cancelled") {
        return giveUp({ cause: "transient", reason: "The harness's turn was cancelled at the provider." }, seen);
      } else if (ending || calls.length) {
        return turnFrom(step, mark, seen, calls);
      }
    }

    const shown = JSON.stringify([cursor, outbox.messagesSent]);
    if (shown !== progress.cursor) progress = { cursor: shown, at: performance.now() };
    else if (performance.now() - progress.at > silenceSeconds * 1000) {
      return giveUp({ cause: "transient", reason: `The harness did nothing for ${silenceSeconds} s.` }, seen);
    }
    await sleep(pollMs, undefined, { signal: hooks.signal });
  }
}
