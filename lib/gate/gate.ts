import type { Authority } from "@/lib/catalog/authority-types";
import type { RunEventData, RunEventType } from "@/lib/journal/events";
import type { CallOrigin, ClosedStatus } from "@/lib/journal/events/calls";
import type { Steerer } from "@/lib/journal/events/people";
import type { RunEvents, WaitCause } from "@/lib/journal/events/run";
import type { Charge, Question, Subject } from "@/lib/policy/types";
import type { Call, FrozenCall } from "@/lib/state/call";
import type { Related } from "@/lib/state/related";
import type { RunState } from "@/lib/state/run-state";
import type { AgentScope } from "./scope";

/** What a call needs of one limit, and how much of that was in use when it was judged. */
export interface LimitNeed {
  charge: Charge;
  used: number;
  max: number;
  exceeded: boolean;
}

/**
 * One run, as the gate works on it. The gate only adds events. They take effect if they are committed, which they
 * are only if neither the journal nor the authority has changed meanwhile.
 */
export interface Gate {
  readonly now: number;
  readonly authority: Authority;
  readonly scope: AgentScope;
  readonly related: Related;
  /** The id of a grant for each of its counted uses that these events take. */
  readonly grantUses: string[];
  /** The room in limits that these events' dispatches rest on. They are committed only if it is still there. */
  readonly limitNeeds: LimitNeed[];
  /** In a regression run: the calls of the run that it repeats. */
  readonly recording?: ReadonlyMap<string, Call>;
  /** Keeps cleared calls from being dispatched for now. */
  readonly dispatchBlocker?: Blocker;
  /** The call whose client is asking, in this very commit, to run it itself. */
  readonly releasing?: string;
  /** Always includes the events added so far. */
  readonly state: Readonly<RunState>;
  add<Type extends RunEventType>(type: Type, data: RunEventData[Type]): void;
  subjectOf(call: FrozenCall): Subject;
  steerersOf(origin: CallOrigin): Steerer[];
}

/** Why an open call is not moving. Without `on`, it needs nobody: it is under way, or waits its turn. */
export interface Blocker {
  on?: WaitCause;
  reason?: string;
  heldBy?: RunEvents["run.waiting"]["heldBy"];
  /** When to look at it again, if nothing else happens first. */
  until?: number;
  /** Its facts are being read, or its judge must be asked. Later changes wait behind a change in this state. */
  preparing?: true;
  ask?: PendingQuestion;
}

/** What a rule's judge must be asked before a call has its verdict. */
export interface PendingQuestion {
  callId: string;
  question: Question;
  /** Whether only a rule in shadow asks it. */
  shadow: boolean;
}

/** The call as it is now, after whatever events were just added. */
export function current<Known extends Call>(gate: Gate, call: Known): Known {
  return (gate.state.calls.get(call.id) ?? call) as Known;
}

export function openCalls(gate: Gate): Call[] {
  return gate.state.open.flatMap((id) => gate.state.calls.get(id) ?? []);
}

const derived = new WeakMap<Gate, { seq: number; values: Map<unknown, unknown> }>();

/** Works something out of the run once for each event, instead of once for each of its open calls. */
export function perEvent<Value>(gate: Gate, derive: (gate: Gate) => Value): Value {
  const { seq } = gate.state;
  let known = derived.get(gate);
  if (known?.seq !== seq) derived.set(gate, (known = { seq, values: new Map() }));
  if (!known.values.has(derive)) known.values.set(derive, derive(gate));
  return known.values.get(derive) as Value;
}

export function close(gate: Gate, call: Call, status: ClosedStatus, reason: string): undefined {
  gate.add("call.closed", { id: call.id, status, reason });
}
