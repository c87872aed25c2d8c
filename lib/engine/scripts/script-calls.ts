import { sha256Hex } from "@/lib/base/hash";
import { SCRIPT_LIMITS } from "@/lib/base/limits/scripts";
import { RUN_CODE } from "@/lib/catalog/builtin-tools";
import { argumentsOf, type Call, isInFlight, isOpen, latestEditOf, unboundArgumentsOf } from "@/lib/state/call";
import { freeze } from "@/lib/gate/freeze";
import { recordOutcome } from "@/lib/gate/outcome";
import { outcomeText } from "@/lib/state/result";
import type { UnitOfWork } from "../unit-of-work";
import { callsById, type RunState } from "@/lib/state/run-state";
import type { ScriptProgress, Script } from "./sandbox";

// A script keeps no state between its calls. Their results are in the journal, so any process can play it again from
// the start up to its next call, days later if need be, and no call is made twice.

const RANDOM_MODULUS = 2_147_483_647;
const KEY_CHARS = 16;

function callsAskedBy(state: RunState, script: Call): Call[] {
  return callsById(state, script.dependents ?? []).filter(({ origin }) => origin.kind === "script");
}

function callsMadeBy(state: RunState, script: Call): Call[] {
  return callsAskedBy(state, script).map((call) => latestEditOf(call, state.calls));
}

function keyOf({ name, rawArguments }: ScriptProgress["calls"][number]): string {
  return sha256Hex(JSON.stringify([name, rawArguments])).slice(0, KEY_CHARS);
}

/** Results are handed out by position, so a script that now asks for something else has been told a lie. */
function diverged(asked: readonly Call[], { calls, ending }: ScriptProgress): boolean {
  return asked.some(({ origin }, i) => {
    const again = calls[i];
    return again ? origin.kind === "script" && origin.key !== keyOf(again) : !ending?.failed;
  });
}

/** Why Reins stops a script, whatever the script itself came to. */
function faultOf(asked: readonly Call[], progress: ScriptProgress): string | undefined {
  if (progress.calls.length > SCRIPT_LIMITS.calls) return `A script can make at most ${SCRIPT_LIMITS.calls} calls.`;
  return diverged(asked, progress)
    ? "It made different calls when it was played again. Use Date and Math as given, not those of globalThis."
    : undefined;
}

/** Running scripts whose calls so far have all come to an end. */
export function scriptsReady(state: RunState): Call[] {
  return callsById(state, state.open).filter(
    (call) => isInFlight(call) && call.dispatch?.venue.kind === "script" && !callsMadeBy(state, call).some(isOpen),
  );
}

export function scriptOf(state: RunState, call: Call): Script {
  return {
    code: argumentsOf(call).code as string,
    now: call.at,
    seed: (Number.parseInt(sha256Hex(call.id).slice(0, 8), 16) % (RANDOM_MODULUS - 1)) + 1,
    results: callsMadeBy(state, call).map((made) => ({
      // The sandbox asks for one at a time.
      get text(): string {
        return outcomeText(made);
      },
      isError: made.status !== "succeeded",
    })),
  };
}

/** How far a script got when it was played with `known` results. */
export interface Round extends ScriptProgress {
  invocationId: string;
  known: number;
}

/** Sends a script's new calls to the gate, or else records its end. */
export function recordRound(unit: UnitOfWork, round: Round): void {
  const { invocationId, known, calls, ending, log } = round;
  const script = unit.state.calls.get(invocationId);
  const made = script ? callsMadeBy(unit.state, script) : [];
  if (!script || !isInFlight(script) || made.length !== known) return;
  const stopped = faultOf(callsAskedBy(unit.state, script), round);
  if (calls.length > known && !stopped && !ending?.failed) {
    for (const call of calls.slice(known)) {
      const fault = [RUN_CODE.id, RUN_CODE.alias].includes(call.name) ? "A script cannot run another." : undefined;
      freeze(unit, { ...call, origin: { kind: "script", of: invocationId, key: keyOf(call) }, fault });
    }
    return;
  }
  const { failed, text } = stopped
    ? { failed: true, text: stopped }
    : (ending ?? { failed: true, text: "It waits for something that will never happen." });
  const edits = made.flatMap((call) =>
    call.origin.kind === "edit"
      ? [`A person changed the arguments of its call of ${call.tool} to ${JSON.stringify(unboundArgumentsOf(call))}.`]
      : [],
  );
  const parts = [
    failed ? `The script failed after ${known} call(s), which stand. ${text}` : text,
    ...(log ? [`It printed:\n${log}`] : []),
    ...edits,
  ];
  recordOutcome(unit, {
    invocationId,
    attempt: 1,
    status: failed ? "failed" : "succeeded",
    text: parts.join("\n\n"),
    source: { kind: "reins" },
  });
}
