import { LRUCache } from "lru-cache";
import { processWide } from "@/lib/base/process-wide";
import { type SqlConnection, statement } from "@/lib/db/sql";
import { REHEARSALS } from "@/lib/state/origins";
import { type BudgetScope, dayOf, periodOf } from "./scope";

/** A budget that several runs draw on: one that renews, or that of a run and all the runs below it. */
export type SharedBudget = BudgetScope | { runId: string };

/** In dollars: what runs have spent, and what other runs have set aside for their model calls. */
export interface BudgetUse {
  spent: number;
  reserved: number;
}

const REMEMBERED_BUDGETS = 10_000;

const lastRead = processWide("budgetUses", () => new LRUCache<string, BudgetUse>({ max: REMEMBERED_BUDGETS }));

const selectUse = statement<BudgetUse>("SELECT * FROM budget_use($1, $2, $3, false)");

/** A budget in the period of `at`, as the SQL function `budget_use` takes it. */
export function budgetAt(budget: SharedBudget, at: number): object {
  if ("runId" in budget) return { runId: budget.runId };
  const { agentId, endUserId } = budget;
  const since = dayOf(periodOf(budget, at).since);
  return { agentId, endUserId, since, ...(endUserId && { rehearsals: REHEARSALS }) };
}

function keyOf(workspaceId: string, budget: SharedBudget, at: number): string {
  return JSON.stringify([workspaceId, budgetAt(budget, at)]);
}

/** What has been spent in the period of `at`, and what runs other than `exceptRunId` have set aside. */
export async function readBudgetUse(
  workspaceId: string,
  budget: SharedBudget,
  at: number,
  exceptRunId = "",
  connection?: SqlConnection,
): Promise<BudgetUse> {
  const [use = { spent: 0, reserved: 0 }] = await selectUse(
    [workspaceId, JSON.stringify(budgetAt(budget, at)), exceptRunId],
    connection,
  );
  lastRead.set(keyOf(workspaceId, budget, at), use);
  return use;
}

/** What this process last read, however long ago. */
export function lastBudgetUse(workspaceId: string, budget: SharedBudget, at: number): BudgetUse | undefined {
  return lastRead.get(keyOf(workspaceId, budget, at));
}

export function forgetBudgetUse(workspaceId: string, budget: SharedBudget, at: number): void {
  lastRead.delete(keyOf(workspaceId, budget, at));
}
