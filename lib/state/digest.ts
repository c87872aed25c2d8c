import { processWide } from "@/lib/base/process-wide";
import type { JournalHead } from "@/lib/journal/events/run";
import { earlierHeadOf, keyOf, type Related, relatedRun } from "./related";
import type { RunState } from "./run-state";

/** The kinds of text by which a session grows without end. */
export type TextKind = "arguments" | "results" | "messages";

/** The length of each tool's results in `history`. */
export type ResultChars = Record<string, number>;

/**
 * What one reader needs of a session's earlier runs, folded a run at a time. It is a pure function of their journals,
 * so the engine can keep it in place of them, and the verifier and the backtest arrive at the same.
 */
export interface Digest<Value> {
  /** Values are stored under it, so it must change whenever `extend` would give another value for the same runs. */
  name: string;
  empty: Value;
  /** Gives JSON, and leaves `before` as it is. */
  extend(before: Value, run: RunState, related: Related): Value;
  /** The head that a run continues. Without it, that of the run at the top of its tree. */
  previous?(run: RunState): JournalHead | undefined;
  /** Set if it keeps all text of these kinds, and so is bounded. */
  keeps?: readonly TextKind[];
  /** Set if it leaves results out: the same with all of them. */
  whole?: Digest<Value>;
  /** The one that takes its place once readers have missed results in `value`, as far as those fit in `room`. */
  fuller?(value: Value, room: number, resultChars: ResultChars): Digest<Value> | undefined;
  /** How many times the memory of its text it comes to hold. */
  weight?: number;
}

export function previousHeadOf(digest: Digest<unknown>, run: RunState, related: Related): JournalHead | undefined {
  return digest.previous ? digest.previous(run) : earlierHeadOf(run, related);
}

// Whoever holds whole sessions goes through their runs in order, so the latest value of each digest is enough.
const latest = new WeakMap<Related, Map<string, { key: string; value: unknown }>>();

function foldUpTo<Value>(digest: Digest<Value>, last: JournalHead, related: Related): Value {
  const memo = latest.get(related) ?? new Map<string, { key: string; value: unknown }>();
  const known = memo.get(digest.name);
  const runs: RunState[] = [];
  let head: JournalHead | undefined = last;
  while (head && keyOf(head) !== known?.key) {
    const run = relatedRun(related, head);
    runs.push(run);
    head = previousHeadOf(digest, run, related);
  }
  const start = head ? (known?.value as Value) : digest.empty;
  const value = runs.reduceRight((before, run) => digest.extend(before, run, related), start);
  latest.set(related, memo.set(digest.name, { key: keyOf(last), value }));
  return value;
}

export function digestAt<Value>(digest: Digest<Value>, head: JournalHead | undefined, related: Related): Value {
  if (!head) return digest.empty;
  return related.digestAt ? related.digestAt(digest, head) : foldUpTo(digest.whole ?? digest, head, related);
}

/** The digest of the runs before this one's. */
export function digestBefore<Value>(digest: Digest<Value>, state: RunState, related: Related): Value {
  return digestAt(digest, previousHeadOf(digest, state, related), related);
}

/** The digest of the session up to this run as it is now. */
export function digestThrough<Value>(digest: Digest<Value>, state: RunState, related: Related): Value {
  return digest.extend(digestBefore(digest, state, related), state, related);
}

// Evaluation is synchronous, and CEL swallows what a getter throws, so a miss is counted instead.
const misses = processWide("digest-misses", () => ({ count: 0, items: new WeakSet<object>() }));

/** Says that a reader was given less than the session holds. `item` is the part of a digest that lacked something. */
export function noteMiss(item?: object): void {
  misses.count++;
  if (item) misses.items.add(item);
}

export function wasMissed(item: object): boolean {
  return misses.items.has(item);
}

/** The result of `read`, unless it was given less than the session holds. */
export function ifWhole<Result>(read: () => Result): Result | undefined {
  const { count } = misses;
  const result = read();
  return misses.count === count ? result : undefined;
}
