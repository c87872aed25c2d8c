import { setTimeout as sleep } from "node:timers/promises";
import { currentShare, inShareOf } from "./fair-share";
import { processWide } from "./process-wide";

// Workspaces take turns at the event loop. Each has a slice of every round, and what does not fit waits for the next.
// So a round stays short however much one workspace has to do, and nothing waits while the process is idle.

const SLICE_MS = 1;
/** Longer while only one workspace is at work, so that its appends still share commits. */
const LONE_SLICE_MS = 5;
/** How long after its last turn a workspace counts as being at work. */
const AT_WORK_MS = 1000;
/** How many times as long as it has kept the event loop in one piece a workspace leaves it to others. */
const REST = 2;
/** A piece that has waited for the database says little about its work. */
const LONGEST_REST_MS = 4000;
/** Characters or bytes of a body that takes milliseconds to parse. */
const LARGE_BODY = 100_000;

interface Slice {
  began: number;
  /** In order, the urgent ones first. */
  waiting: (() => void)[];
  urgent: number;
}

const turns = processWide("turns", () => ({
  /** Of this round, by workspace. */
  slices: new Map<string, Slice>(),
  roundWillEnd: false,
  lastShare: "",
  lastTurnAt: -Infinity,
  sharedUntil: 0,
  restingUntil: new Map<string, number>(),
}));

function hasTimeLeft({ began }: Slice): boolean {
  const now = performance.now();
  return now - began < (now < turns.sharedUntil ? SLICE_MS : LONE_SLICE_MS);
}

/** A tick comes only when no promise has anything left to run. */
const untilSettled = (): Promise<void> => new Promise((resolve) => process.nextTick(resolve));

async function nextRound(): Promise<void> {
  turns.roundWillEnd = false;
  for (const [share, slice] of Array.from(turns.slices)) {
    if (slice.waiting.length === 0) {
      turns.slices.delete(share);
      continue;
    }
    endRoundSoon();
    slice.began = performance.now();
    do {
      slice.urgent = Math.max(0, slice.urgent - 1);
      slice.waiting.shift()?.();
      await untilSettled();
    } while (slice.waiting.length > 0 && hasTimeLeft(slice));
  }
}

function endRoundSoon(): void {
  if (turns.roundWillEnd) return;
  turns.roundWillEnd = true;
  setImmediate(() => void nextRound());
}

/**
 * Await it before a piece of work of which a workspace may have many, and in each pass of a long loop. It waits only
 * if the workspace has used up its slice. What is `urgent` goes ahead of the workspace's other work.
 */
export async function takeTurn({ urgent = false } = {}): Promise<void> {
  const [share, now] = [currentShare(), performance.now()];
  if (share !== turns.lastShare) turns.sharedUntil = turns.lastTurnAt + AT_WORK_MS;
  turns.lastShare = share;
  turns.lastTurnAt = now;
  endRoundSoon();
  const slice = turns.slices.get(share);
  if (!slice) return void turns.slices.set(share, { began: now, waiting: [], urgent: 0 });
  if (slice.waiting.length === 0 && hasTimeLeft(slice)) return;
  await new Promise<void>((resume) => slice.waiting.splice(urgent ? slice.urgent++ : slice.waiting.length, 0, resume));
}

/**
 * For long work that cannot pause, such as parsing or committing a large text. While others are at work, a workspace rests between
 * two such pieces, so that a stream of them does not meet a neighbour at each of its steps.
 */
export async function inOnePiece<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  const share = currentShare();
  const restLeft = (): number => Math.min(turns.restingUntil.get(share) ?? 0, turns.sharedUntil) - performance.now();
  for (await takeTurn(); restLeft() > 0; await takeTurn()) await sleep(restLeft());
  const began = performance.now();
  try {
    return await work();
  } finally {
    const now = performance.now();
    // Nobody could take a turn meanwhile, so whoever was at work still is.
    if (turns.sharedUntil > began) turns.sharedUntil += now - began;
    turns.lastTurnAt = now;
    for (const [other, until] of turns.restingUntil) if (until <= now) turns.restingUntil.delete(other);
    turns.restingUntil.set(share, now + Math.min(REST * (now - began), LONGEST_REST_MS));
  }
}

/** For work on a request's body, whose time grows with its `length`. A small one never waits. */
export async function workOnBody<Result>({ length }: { length: number }, work: () => Result): Promise<Result> {
  return length < LARGE_BODY ? work() : inOnePiece(work);
}

/** Does a request's work in its workspace's share, when that has its turn. */
export function inTurnOf<Result>(workspaceId: string | undefined, work: () => Promise<Result>): Promise<Result> {
  return workspaceId === undefined ? work() : inShareOf(workspaceId, () => takeTurn().then(work));
}

/** Like `flatMap`, for a list that may be long. */
export async function flatMapInTurns<Item, Result>(
  items: Iterable<Item>,
  map: (item: Item, index: number) => readonly Result[],
): Promise<Result[]> {
  const results: (readonly Result[])[] = [];
  for (const item of items) {
    await takeTurn();
    results.push(map(item, results.length));
  }
  return results.flat();
}
