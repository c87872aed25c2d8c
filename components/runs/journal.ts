import { DASHBOARD_LIMITS } from "@/lib/base/limits/dashboard";
import type { RunEvent } from "@/lib/journal/events";
import type { EventView } from "@/lib/runs/queries/events";
import type { Excerpt } from "@/lib/runs/queries/excerpt/excerpt";
import { applyEvent, copyOf, foldJournal, KEEPS_WAITING } from "@/lib/state/fold";
import { isCallEvent } from "@/lib/state/fold-call";
import type { RunState } from "@/lib/state/run-state";

type HeldEvent = RunEvent & Pick<EventView, "omittedBytes">;

export type JournalUpdate =
  | { kind: "message"; data: HeldEvent }
  | { kind: "delta"; data: { step: number; kind: "text" | "reasoning"; text: string } }
  | { kind: "output"; data: { invocationId: string; text: string; replaces?: true } };

// The API writes an event's time as text, and the fold counts in milliseconds.
const heldEventOf = (event: EventView): HeldEvent => ({ ...event, at: Date.parse(event.at) }) as HeldEvent;

export function parseItem(kind: JournalUpdate["kind"], json: string): JournalUpdate {
  const data: unknown = JSON.parse(json);
  return { kind, data: kind === "message" ? heldEventOf(data as EventView) : data } as JournalUpdate;
}

/** A run as the browser knows it: the fold of the events that it has loaded, and text that is still streaming. */
export interface RunJournal {
  /** Its totals and its status are those of the whole run. Its entries and calls are only the loaded ones. */
  state?: RunState;
  events: HeldEvent[];
  /** From this event on, all are loaded. */
  from: number;
  /** The size of each long result that is not loaded, by invocation. */
  omitted: Record<string, number>;
  draft: { text: string; reasoning: string };
  /** By invocation. */
  outputs: Record<string, string>;
}

const NO_DRAFT = { text: "", reasoning: "" };
export const EMPTY_JOURNAL: RunJournal = { events: [], from: 1, omitted: {}, draft: NO_DRAFT, outputs: {} };

const ENDS_DRAFT = new Set([
  "planner.turn",
  "planner.failed",
  "planner.compacted",
  "message.delivered",
  "run.model_switched",
  "run.ended",
]);

/** An event of a call that is not loaded changes only the run's status. It is folded once its call is loaded. */
function applyHeld(state: RunState, event: HeldEvent): void {
  const { seq, at, type } = event;
  const opens = type === "call.frozen" || type === "call.invalid";
  if (!isCallEvent(event) || opens || state.calls.has(event.data.id)) applyEvent(state, event);
  else if (KEEPS_WAITING.has(type)) Object.assign(state, { seq, at });
  else applyEvent(state, { seq, at, type: "run.continued", data: {} });
}

function omittedIn(events: HeldEvent[]): RunJournal["omitted"] {
  return Object.fromEntries(
    events.flatMap((event) => (event.omittedBytes && isCallEvent(event) ? [[event.data.id, event.omittedBytes]] : [])),
  );
}

/** The journal with another part of it loaded. The first must be the run's latest steps. */
export function withExcerpt(journal: RunJournal, runId: string, excerpt: Excerpt): RunJournal {
  const bySeq = new Map(journal.events.map((event) => [event.seq, event]));
  for (const event of excerpt.events) {
    // A newer event comes by the stream, in its turn.
    const isDue = event.seq <= (journal.state?.seq ?? Infinity);
    if (isDue && !(event.omittedBytes && bySeq.has(event.seq))) bySeq.set(event.seq, heldEventOf(event));
  }
  const events = [...bySeq.values()].sort((a, b) => a.seq - b.seq);
  const folded = foldJournal(runId, events.slice(0, 1));
  for (const event of events.slice(1)) applyHeld(folded, event);
  const { timeline, controls, calls, open, messages } = folded;
  return {
    ...journal,
    state: journal.state
      ? { ...journal.state, timeline, controls, calls, open, messages }
      : { ...folded, ...excerpt.totals },
    events,
    from: Math.min(journal.state ? journal.from : Infinity, excerpt.from ?? Infinity),
    omitted: omittedIn(events),
  };
}

/** The journal after more of the stream. The given one is not changed. */
export function withItems(journal: RunJournal, items: JournalUpdate[]): RunJournal {
  if (!journal.state) return journal;
  let { draft } = journal;
  const state = copyOf(journal.state);
  const events = [...journal.events];
  const outputs = { ...journal.outputs };
  for (const { kind, data } of items) {
    if (kind === "delta") {
      // Deltas travel apart from the journal, so one can arrive after its turn.
      if (data.step === state.steps + 1) draft = { ...draft, [data.kind]: draft[data.kind] + data.text };
    } else if (kind === "output") {
      const earlier = data.replaces ? "" : (outputs[data.invocationId] ?? "");
      outputs[data.invocationId] = (earlier + data.text).slice(-DASHBOARD_LIMITS.liveOutputChars);
    } else if (data.seq > state.seq) {
      applyHeld(state, data);
      events.push(data);
      if (ENDS_DRAFT.has(data.type)) draft = NO_DRAFT;
      if (data.type === "call.evidence") delete outputs[data.data.id];
    }
  }
  const omitted = { ...journal.omitted, ...omittedIn(events.slice(journal.events.length)) };
  return { ...journal, state, events, omitted, draft, outputs };
}
