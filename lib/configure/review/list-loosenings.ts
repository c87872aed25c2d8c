import { createHash } from "node:crypto";
import { POLICY_LIMITS } from "@/lib/base/limits/policy";
import { takeTurn } from "@/lib/base/turns";

/** What differs between sentences that say the same of other things: the subject, quoted names, policies, tool ids and numbers. */
const PARTICULARS = /^\S+|"[^"]*"|policy \S+|[\w-]+\.[\w.-]+|\d+/g;

export const isListedWhole = (loosenings: readonly string[]): boolean =>
  loosenings.length <= POLICY_LIMITS.listedLoosenings;

/**
 * What people are shown. Of too many, each kind gets an equal part, so that a flood of one kind cannot bury another,
 * and the first sentence says how many are left out.
 */
export async function listLoosenings(loosenings: string[]): Promise<string[]> {
  if (isListedWhole(loosenings)) return loosenings;
  const most = POLICY_LIMITS.listedLoosenings;
  const counts = new Map<string, number>();
  // The first of each kind, then the second of each, and so on.
  const rounds: number[][] = [];
  for (const [index, sentence] of loosenings.entries()) {
    await takeTurn();
    const kind = sentence.replace(PARTICULARS, "");
    const round = counts.get(kind) ?? 0;
    counts.set(kind, round + 1);
    if (round < most) (rounds[round] ??= []).push(index);
  }
  const listed = new Set(rounds.flat().slice(0, most));
  const [all, more] = [loosenings.length, loosenings.length - most].map((count) => count.toLocaleString("en-US"));
  return [
    `There are ${all} reasons, and ${more} of them are not listed (listedLoosenings). Smaller changes show them all.`,
    ...loosenings.filter((_sentence, index) => listed.has(index)),
  ];
}

/** In turns, since they may be many megabytes. */
export async function hashOfLoosenings(loosenings: readonly string[]): Promise<string> {
  const hash = createHash("sha256");
  for (const sentence of loosenings) {
    await takeTurn();
    hash.update(JSON.stringify(sentence));
  }
  return hash.digest("hex");
}
