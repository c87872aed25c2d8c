import type { RunEvent, RunEventType } from "@/lib/journal/events";
import type { Author, Steerer } from "@/lib/journal/events/people";
import type { Spend } from "@/lib/journal/events/planner";
import { type Call, type FrozenCall, isChange, isPreflight, isOpen, signOffTermsOf } from "./call";
import { type CallEvent, foldCall, isCallEvent, openCall } from "./fold-call";
import type { RunState } from "./run-state";
import { originRules } from "./origins";
import { applyStageEvent } from "./stages";

const NO_FAILURES = { count: 0, overflow: false, retryAt: 0 };

/** After any other event, a waiting run counts as running until the loop says what it waits for now. */
export const KEEPS_WAITING: ReadonlySet<RunEventType> = new Set([
  "approval.voted",
  "approval.vote_withdrawn",
  "approval.noted",
  "approval.reminded",
  "call.facts_expired",
  "message.queued",
  "run.paused",
]);

/** The state of a run whose journal holds these events, from its first. */
export function foldJournal(runId: string, [first, ...rest]: readonly RunEvent[]): RunState {
  if (first?.type !== "run.created") throw new Error(`The journal of ${runId} does not begin with run.created.`);
  const { seq, at, data } = first;
  const state: RunState = {
    id: runId,
    seq,
    at,
    created: { ...data, seq, at },
    endUser: data.endUser,
    paused: false,
    takenOverBy: data.origin.kind === "takeover" ? data.requester : undefined,
    controls: [],
    timeline: [],
    calls: new Map(),
    open: [],
    deferred: [],
    messages: new Map(),
    requesters: [...new Set([data.requester.memberId, ...(data.steerers ?? [])])],
    steerers: [],
    delegations: [],
    searches: [],
    requests: [],
    lastChangeSeq: 0,
    longestResultChars: 0,
    mostCallsInTurn: 1,
    failures: NO_FAILURES,
    steps: 0,
    inputTokens: 0,
    outputTokens: 0,
    costUsd: 0,
    // An outside agent pays for its own model, unless it asks through the model endpoint.
    unpriced: originRules({ created: data }).planner === "client",
    waitedMs: 0,
  };
  for (const event of rest) applyEvent(state, event);
  return state;
}

/** The state after more events. The given state is not changed, and shares with the result whatever they leave alone. */
export function fold(state: RunState, events: readonly RunEvent[]): RunState {
  const next = copyOf(state);
  for (const event of events) applyEvent(next, event);
  return next;
}

export function copyOf(state: RunState): RunState {
  return { ...state, timeline: [...state.timeline], calls: new Map(state.calls), messages: new Map(state.messages) };
}

/** Changes a state in place, so use it only on a `copyOf` of your own. */
export function applyEvent(state: RunState, event: RunEvent): void {
  const stamp = { seq: event.seq, at: event.at };
  Object.assign(state, stamp);
  if (state.waiting && !KEEPS_WAITING.has(event.type)) {
    state.waitedMs += event.at - state.waiting.at;
    state.waiting = undefined;
  }
  if (isCallEvent(event)) {
    applyCallEvent(state, event);
    return;
  }
  switch (event.type) {
    case "run.created":
    case "run.continued":
      break;
    case "run.started":
      Object.assign(state, { started: { ...event.data, ...stamp }, waitedMs: 0 });
      state.model ??= event.data.model;
      break;
    case "run.waiting":
      state.waiting = { ...event.data, ...stamp };
      break;
    case "run.paused":
    case "run.resumed":
      state.paused = event.type === "run.paused";
      state.pausedBy = state.paused ? event.data.by : undefined;
      state.controls = [...state.controls, { act: state.paused ? "paused" : "resumed", ...event.data, ...stamp }];
      break;
    case "run.taken_over":
    case "run.handed_back": {
      const taken = event.type === "run.taken_over";
      state.takenOverBy = taken ? event.data.by : undefined;
      state.controls = [...state.controls, { act: taken ? "took_over" : "handed_back", ...event.data, ...stamp }];
      break;
    }
    case "run.model_switched":
      Object.assign(state, { model: event.data.model, failures: NO_FAILURES });
      state.controls = [...state.controls, { act: "switched_model", ...event.data, ...stamp }];
      addRequester(state, event.data.by);
      break;
    case "run.cancelling":
      state.cancelling = event.data;
      break;
    case "run.ended":
      state.ended = { ...event.data, ...stamp };
      break;
    case "stage.started":
    case "stage.ended":
      applyStageEvent(state, event);
      break;
    case "criterion.judged":
      state.timeline.push({ kind: "judged", ...event.data, ...stamp });
      state.failures = NO_FAILURES;
      addSpend(state, event.data);
      break;
    case "criteria.checked":
      state.timeline.push({ kind: "checked", ...event.data, ...stamp });
      break;
    case "message.queued":
      state.messages.set(event.data.id, { ...event.data, ...stamp, delivered: false });
      if (event.data.mode !== "followup") addRequester(state, event.data.by);
      break;
    case "message.delivered": {
      const message = state.messages.get(event.data.id);
      if (message) state.messages.set(message.id, { ...message, delivered: true });
      // An answer reaches the planner as a call's result, and a followup as the next run's input.
      if (message && message.mode !== "answer" && message.mode !== "followup")
        state.timeline.push({ kind: "message", id: message.id, ...stamp });
      break;
    }
    case "planner.asked":
      if (!state.relayed) Object.assign(state, { relayed: true, unpriced: false });
      endRequest(state, event.data.id);
      state.requests = [...state.requests, event.data];
      break;
    case "planner.turn":
      endRequest(state, event.data.requestId);
      state.timeline.push({ kind: "turn", ...event.data, ...stamp });
      Object.assign(state, { steps: state.steps + 1, failures: NO_FAILURES });
      state.mostCallsInTurn = Math.max(
        state.mostCallsInTurn,
        event.data.parts.filter(({ type }) => type === "call").length,
      );
      addSpend(state, event.data);
      break;
    case "planner.failed": {
      const { retryAt, overflow = false } = event.data;
      endRequest(state, event.data.requestId);
      state.timeline.push({ kind: "failed", ...event.data, ...stamp });
      if (retryAt !== undefined) state.failures = { count: state.failures.count + 1, overflow, retryAt };
      addSpend(state, event.data);
      break;
    }
    case "planner.told":
      state.timeline.push({ kind: "told", ...event.data, ...stamp });
      state.deferred = state.deferred.filter((id) => id !== event.data.invocationId);
      break;
    case "planner.compacted":
      state.timeline.push({ kind: "compacted", ...event.data, ...stamp });
      state.compaction = event.data;
      state.failures = { ...state.failures, overflow: false };
      addSpend(state, event.data);
      break;
  }
}

function endRequest(state: RunState, requestId: string | undefined): void {
  if (requestId) state.requests = state.requests.filter(({ id }) => id !== requestId);
}

/** Unlike other steerers, these lose their vote on the cards that already wait, too. */
function addRequester(state: RunState, by: Author): void {
  if (!state.requesters.includes(by.memberId)) state.requesters = [...state.requesters, by.memberId];
  addSteerer(state, by);
}

function addSteerer(state: RunState, { memberId, email, reviewer }: Steerer): void {
  if (state.steerers.some((known) => known.memberId === memberId && known.reviewer === reviewer)) return;
  state.steerers = [...state.steerers, { memberId, email, ...(reviewer && { reviewer }) }];
}

/** The person whose words an event puts into a call's result. The model never reads the note on an approval. */
function steererIn({ type, data }: CallEvent, call: Call): Steerer | undefined {
  if (type === "call.frozen" && data.origin.kind === "edit") return data.origin.by;
  if (type === "call.resolved" && data.note) return data.by;
  if (type !== "approval.noted" || call.approval?.votes.at(-1)?.decision !== "reject") return undefined;
  return signOffTermsOf(call) ? { ...data.by, reviewer: true } : data.by;
}

function addSpend(state: RunState, { usage, costUsd }: Partial<Spend>): void {
  state.inputTokens += usage?.input ?? 0;
  state.outputTokens += usage?.output ?? 0;
  state.costUsd += costUsd ?? 0;
  state.unpriced ||= costUsd === null;
}

function applyCallEvent(state: RunState, event: CallEvent): void {
  const { id } = event.data;
  const before = state.calls.get(id);
  let call: Call;
  if (event.type === "call.frozen" || event.type === "call.invalid") {
    call = openCall(event);
    attach(state, call);
  } else if (before) {
    // Only a forged journal goes on with an invalid call, and the verifier must be able to fold it to say so.
    call = foldCall(before as FrozenCall, event);
  } else {
    throw new Error(`Event ${event.seq} of ${state.id} names a call that was never made.`);
  }
  if (state.endUser && call.status === "denied") call = { ...call, discreet: true };
  if (event.type === "call.deferred") state.deferred = [...state.deferred, id];
  state.calls.set(id, call);
  const steerer = steererIn(event, call);
  if (steerer) addSteerer(state, steerer);
  if (isOpen(call) !== state.open.includes(id)) {
    state.open = isOpen(call) ? [...state.open, id] : state.open.filter((other) => other !== id);
  }
  if (
    (event.type === "call.dispatched" && event.data.venue.kind === "child") ||
    (event.type === "call.replayed" && event.data.child)
  )
    state.delegations = [...state.delegations, id];
  if (call.settled?.seq === event.seq && call.dispatch && isChange(call)) state.lastChangeSeq = event.seq;
  if (event.type === "call.replayed")
    state.longestResultChars = Math.max(state.longestResultChars, event.data.text.length);
  if (event.type === "call.answered") addSpend(state, event.data);
  if (event.type === "call.evidence") {
    const { text, child, credentialRefused } = event.data;
    state.costUsd += child?.costUsd ?? 0;
    if (child?.unpriced) state.unpriced = true;
    if (credentialRefused) state.refusedTool ??= call.tool;
    if (!isPreflight(call)) state.longestResultChars = Math.max(state.longestResultChars, text.length);
    if (call.tool === "reins.search_tools") state.searches = [...state.searches, id];
  }
}

/** Links a new call to the one that it serves or replaces, or else gives it a place of its own. */
function attach(state: RunState, { id, origin, seq, at }: Call): void {
  const other = "of" in origin ? state.calls.get(origin.of) : undefined;
  if (other && origin.kind === "edit")
    state.calls.set(other.id, { ...other, replacedBy: id, intervention: { act: "edited", by: origin.by } });
  else if (other) state.calls.set(other.id, { ...other, dependents: [...(other.dependents ?? []), id] });
  else if (origin.kind !== "planner" && !("inTurn" in origin)) state.timeline.push({ kind: "call", id, seq, at });
}
