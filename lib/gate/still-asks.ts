// Each vote on one of a turn's calls takes the gate past all the others. They are judged again only if something that
// their verdict rests on has changed. This never lets a call go: a vote changes the call, so it is judged afresh.
import type { Authority } from "@/lib/catalog/authority-types";
import { exceeds } from "@/lib/policy/decimal";
import { isRepeat } from "@/lib/policy/repeats";
import { type Call, type FrozenCall, isChange } from "@/lib/state/call";
import { isInDoubt } from "@/lib/state/repeats";
import { type Gate, type LimitNeed, perEvent } from "./gate";
import { type Judged, repeatsElsewhere, totalsFor } from "./judge-call";
import type { Querying } from "./queries";
import { ownChangesUnder } from "./sibling-edits";

/** Any event about a call replaces its object, and so drops its entry. */
const asking = new WeakMap<Call, { authority: Authority; needs: readonly LimitNeed[] }>();

/** Notes that a call was judged again, and waits for votes as it did before. */
export function noteAsking(gate: Gate, call: FrozenCall, { isSteady, event, needs }: Judged): void {
  // A grant's use may yet be taken back with this commit.
  if (!isSteady || isRepeat(event) || gate.grantUses.length > 0) return;
  if (gate.state.calls.get(call.id) === call && call.approval?.votes.length === 0)
    asking.set(call, { authority: gate.authority, needs });
}

function hasDoubts({ state }: Gate): boolean {
  return state.calls.values().some(isInDoubt);
}

function countersCharged({ state }: Gate): Set<string> {
  return new Set(
    state.calls.values().flatMap(({ dispatch }) => dispatch?.charges?.map(({ counter }) => counter) ?? []),
  );
}

/** Whether judging the call again would leave it waiting for the same votes. */
export function* stillAsks(gate: Gate, call: FrozenCall): Querying<boolean> {
  const noted = asking.get(call);
  if (noted?.authority !== gate.authority || perEvent(gate, hasDoubts)) return false;
  if (ownChangesUnder(call, gate.state.calls).length > 0) return false;
  if (isChange(call) && (yield* repeatsElsewhere(gate, call)).length > 0) return false;
  // What other runs have charged shows at the call's own vote, as it does when this run sleeps.
  const moved = noted.needs.filter(
    ({ charge, exceeded }) => exceeded || perEvent(gate, countersCharged).has(charge.counter),
  );
  if (moved.length === 0) return true;
  const totals = yield* totalsFor(
    gate,
    call,
    moved.map(({ charge }) => charge),
  );
  return moved.every(
    ({ charge, max, exceeded }) => exceeds(totals[charge.bucket] ?? 0, charge.amount, max) === exceeded,
  );
}
