import { COUNTERS_WAIT_MS } from "@/lib/base/limits/operations";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import {
  budgetAt,
  type BudgetUse,
  forgetBudgetUse,
  lastBudgetUse,
  readBudgetUse,
  type SharedBudget,
} from "@/lib/budgets/use";
import { isFinishing } from "@/lib/catalog/runners/presence";
import type { Runner } from "@/lib/db/generated/client";
import { type LateTransaction, statement } from "@/lib/db/sql";
import type { Ahead, Answers, Presence } from "@/lib/gate/queries";
import type { Room } from "@/lib/journal/room";
import type { Charge, Totals } from "@/lib/policy/types";
import { Doubts } from "./doubts";
import { CommitTotals } from "./limits/commit-totals";
import type { UnitOfWork } from "./unit-of-work";

const selectGrant = statement<{ usesLeft: number | null }>(`SELECT "usesLeft" FROM "Grant" WHERE id = $1`);
const selectUnrevoked = statement(`SELECT FROM "Grant" WHERE id = $1 AND "revokedAt" IS NULL`);

const selectRunner = statement<Pick<Runner, "ledgerId" | "instanceId" | "lastSeenAt" | "leftAt">>(`
  SELECT "ledgerId", "instanceId", "lastSeenAt", "leftAt" FROM "Runner" WHERE id = $1 AND "revokedAt" IS NULL`);

const selectOthersTokens = statement<{ tokens: number }>(
  `SELECT coalesce(sum("inputTokens" + "outputTokens"), 0) AS tokens FROM run_tree($1) WHERE id <> $2`,
);

/**
 * Answers the queries of one commit, each once and under no lock. What was left of a limit, a grant or a budget may
 * be gone by the commit, so the append is told what it needs of them.
 */
export class DatabaseQueries implements Answers {
  readonly transaction: LateTransaction;
  readonly inDoubt: Doubts;
  private readonly unit: UnitOfWork;
  private readonly workspaceId: string;
  private readonly limits: CommitTotals;
  private readonly known = new Map<string, Promise<unknown>>();

  constructor(unit: UnitOfWork, transaction: LateTransaction) {
    this.unit = unit;
    this.workspaceId = unit.authority.workspaceId;
    this.transaction = transaction;
    this.inDoubt = new Doubts(unit, transaction);
    this.limits = new CommitTotals(unit, transaction);
  }

  roomNeeded(): Room | undefined {
    const { limitNeeds, budgetNeeds, grantUses, now } = this.unit;
    if (limitNeeds.length + budgetNeeds.length + grantUses.length === 0) return undefined;
    return {
      limits: limitNeeds.map((need) => this.limits.conditionFor(need)),
      budgets: budgetNeeds.map(({ budget, most }) => ({ ...budgetAt(budget, now), most })),
      grants: grantUses,
      waitMs: COUNTERS_WAIT_MS,
    };
  }

  /** After a refusal, so that the next decision reads them. */
  forgetBudgets(): void {
    for (const { budget } of this.unit.budgetNeeds) forgetBudgetUse(this.workspaceId, budget, this.unit.now);
  }

  totals(charges: readonly Charge[], ahead: Ahead<Charge>): Promise<Totals> {
    return this.limits.totals(charges, ahead);
  }

  doubts(key: string, ahead: Ahead<string>): Promise<string[]> {
    return this.inDoubt.about(key, ahead);
  }

  async grantUsesLeft(grantId: string): Promise<number> {
    const [grant] = await this.once(grantId, () => selectGrant([grantId], this.transaction.current()));
    return grant?.usesLeft ?? 0;
  }

  /** A revocation changes the authority, which the commit checks. */
  async isGrantRevoked(grantId: string): Promise<boolean> {
    return (await selectUnrevoked([grantId], this.transaction.current())).length === 0;
  }

  async presence(runnerId: string): Promise<Presence> {
    const [runner] = await this.once(runnerId, () => selectRunner([runnerId], this.transaction.current()));
    if (!runner) return { kind: "revoked" };
    if (isFinishing(runner, this.unit.now)) return { kind: "finishing" };
    const { ledgerId, lastSeenAt } = runner;
    const seen = lastSeenAt !== null && this.unit.now - lastSeenAt.getTime() < RUN_LIMITS.runnerOfflineAfterMs;
    return seen && ledgerId !== null ? { kind: "online", ledgerId } : { kind: "offline" };
  }

  budgetUse(budget: SharedBudget): Promise<BudgetUse> {
    return readBudgetUse(this.workspaceId, budget, this.unit.now, this.unit.state.id, this.transaction.current());
  }

  lastBudgetUse(budget: SharedBudget): Promise<BudgetUse | undefined> {
    return Promise.resolve(lastBudgetUse(this.workspaceId, budget, this.unit.now));
  }

  async othersTokens(runId: string): Promise<number> {
    return (await selectOthersTokens([runId, this.unit.state.id], this.transaction.current()))[0]?.tokens ?? 0;
  }

  private once<Answer>(id: string, read: () => Promise<Answer>): Promise<Answer> {
    if (!this.known.has(id)) this.known.set(id, read());
    return this.known.get(id) as Promise<Answer>;
  }
}
