import type { BudgetUse, SharedBudget } from "@/lib/budgets/use";
import type { Charge, Totals } from "@/lib/policy/types";

export type Presence = { kind: "online"; ledgerId: string } | { kind: "finishing" | "offline" | "revoked" };

/** What the next `count` calls are likely to ask about, so that one read can answer them too. */
export type Ahead<Item> = (count: number) => Item[];

/** A commit that asks about one call reads nothing more, and one that asks about a whole turn reads three times. */
export const readAhead = (knownAlready: number): number => 16 * knownAlready;

/** All that a decision can need besides its journals and the authority: the few facts that parallel runs share. */
export interface Queries {
  /** How much is in use of each limit that these charges are for. */
  totals: (charges: readonly Charge[], ahead: Ahead<Charge>) => Totals;
  /** Other runs' changes with this key that may have happened. */
  doubts: (key: string, ahead: Ahead<string>) => string[];
  grantUsesLeft: (grantId: string) => number;
  isGrantRevoked: (grantId: string) => boolean;
  presence: (runnerId: string) => Presence;
  /** In its present month or day, if it renews. */
  budgetUse: (budget: SharedBudget) => BudgetUse;
  /** What was last seen of it, if anything. That costs nothing, and may be far out of date. */
  lastBudgetUse: (budget: SharedBudget) => BudgetUse | undefined;
  /** Used by that run of the lineage and all the runs below it, except this one. */
  othersTokens: (runId: string) => number;
}

export interface Query {
  name: keyof Queries;
  args: unknown[];
}

/** A pure computation that yields each query that it needs answered, and is resumed with the answer. */
export type Querying<Result> = Generator<Query, Result, unknown>;

export function* query<Name extends keyof Queries>(
  name: Name,
  ...args: Parameters<Queries[Name]>
): Querying<ReturnType<Queries[Name]>> {
  return (yield { name, args }) as ReturnType<Queries[Name]>;
}

export type Answers = {
  [Name in keyof Queries]: (...args: Parameters<Queries[Name]>) => Promise<ReturnType<Queries[Name]>>;
};

/** Takes such a computation to its end. */
export async function answerWith<Result>(answers: Answers, querying: Querying<Result>): Promise<Result> {
  let step = querying.next();
  while (!step.done) {
    const { name, args } = step.value;
    step = querying.next(await Reflect.apply(answers[name], answers, args));
  }
  return step.value;
}
