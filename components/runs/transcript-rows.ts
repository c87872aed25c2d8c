import type { DelegatedCall } from "@/lib/runs/queries/delegated";
import { type Call, isPreflight } from "@/lib/state/call";
import { fateOf, isTroubled } from "@/lib/state/fate";
import { callsById, callsOfTurn, type Control, type RunState, type TimelineEntry } from "@/lib/state/run-state";

export type Row = { key: string; step: number } & (
  | { entry: Exclude<TimelineEntry, { kind: "call" }> & object }
  | { call: Call; nested: boolean }
  | { delegated: DelegatedCall }
  | { control: Control }
);

/** A call, then the calls that serve it, then the edit that replaced it. */
function rowsOfCall(state: RunState, call: Call, step: number, nested = false): Row[] {
  // A call's own card shows its preview, and a review its list of changes.
  if (["preview", "changes"].includes(call.origin.kind) && call.status === "succeeded") return [];
  // While a card waits, it shows what its precheck found.
  if (isPreflight(call) && call.status === "succeeded" && "of" in call.origin && state.open.includes(call.origin.of))
    return [];
  return [
    { key: call.id, step, call, nested },
    ...callsById(state, call.dependents ?? []).flatMap((dependent) => rowsOfCall(state, dependent, step, true)),
    ...callsById(state, call.replacedBy ? [call.replacedBy] : []).flatMap((edit) =>
      rowsOfCall(state, edit, step, nested),
    ),
  ];
}

function rowsOfEntry(state: RunState, entry: TimelineEntry | Control, step: number): Row[] {
  const key = String(entry.seq);
  if ("act" in entry) return [{ key, step, control: entry }];
  if (entry.kind === "call") return callsById(state, [entry.id]).flatMap((call) => rowsOfCall(state, call, step));
  const calls = entry.kind === "turn" ? callsOfTurn(state, entry) : [];
  return [{ key, step, entry }, ...calls.flatMap((call) => rowsOfCall(state, call, step))];
}

/** A place of its own for each call whose turn is not loaded. */
function withoutTurn(state: RunState): TimelineEntry[] {
  const firstTurn = state.timeline.find((entry) => entry.kind === "turn");
  const placed = new Set(firstTurn && callsOfTurn(state, firstTurn));
  return [...state.calls.values()]
    .filter((call) => call.seq < (firstTurn?.seq ?? Infinity) && !placed.has(call))
    .filter(({ origin }) => origin.kind === "planner" || "inTurn" in origin)
    .map(({ id, seq, at }) => ({ kind: "call", id, seq, at }));
}

/** A place for each call from before `start` whose work goes on after it, as a long script's does. */
function reachingPast({ calls }: RunState, start: number): TimelineEntry[] {
  const rootOf = (call: Call): Call => {
    const above = "of" in call.origin ? calls.get(call.origin.of) : undefined;
    return above ? rootOf(above) : call;
  };
  const roots = new Set([...calls.values()].filter(({ seq }) => seq >= start).map(rootOf));
  return [...roots].filter(({ seq }) => seq < start).map(({ id, seq, at }) => ({ kind: "call", id, seq, at }));
}

/** The transcript from one event on. What a row holds keeps its identity until it changes. */
export function rowsFrom(state: RunState, start: number, delegated: readonly DelegatedCall[]): Row[] {
  const entries = [...state.timeline, ...withoutTurn(state)].filter(({ seq }) => seq >= start);
  let step = state.steps - entries.filter(({ kind }) => kind === "turn").length;
  return [...reachingPast(state, start), ...entries, ...state.controls.filter(({ seq }) => seq >= start)]
    .sort((a, b) => a.seq - b.seq)
    .flatMap((entry) => rowsOfEntry(state, entry, "kind" in entry && entry.kind === "turn" ? ++step : step))
    .flatMap((row): Row[] => {
      const venue = "call" in row ? row.call.dispatch?.venue : undefined;
      const below = venue?.kind === "child" ? delegated.filter(({ childId }) => childId === venue.runId) : [];
      return [row, ...below.map((call) => ({ key: call.id, step: row.step, delegated: call }))];
    });
}

export function isProblem(row: Row, run: RunState): boolean {
  if ("call" in row) return isTroubled(fateOf(row.call, { run }));
  if ("delegated" in row) return isTroubled(row.delegated.fate);
  if ("control" in row) return false;
  const { entry } = row;
  return entry.kind === "checked" ? entry.results.some(({ met }) => !met) : entry.kind === "failed" && !entry.aborted;
}
