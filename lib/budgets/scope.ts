import type { Authority } from "@/lib/catalog/authority-types";

/** From this share of a budget on, people are warned. */
export const NEARLY_SPENT = 0.8;

/** Sums of prices are not exact in binary. */
export const TOLERANCE_USD = 1e-9;

/** Whose spend a budget covers: an end user's with an agent, an agent's, or with both ids empty the workspace's. */
export interface BudgetScope {
  agentId: string;
  endUserId: string;
}

export const WHOLE_WORKSPACE: BudgetScope = { agentId: "", endUserId: "" };

export type BudgetKind = "workspace" | "agent" | "endUser";

export function kindOf({ agentId, endUserId }: BudgetScope): BudgetKind {
  if (endUserId) return "endUser";
  return agentId ? "agent" : "workspace";
}

/** The budget as it stands now, so that raising it reaches the runs that wait. */
export function budgetUsdOf({ settings, agents }: Authority, scope: BudgetScope): number | undefined {
  if (!scope.agentId) return settings.monthlyBudgetUsd;
  return agents.get(scope.agentId)?.config.budget?.[scope.endUserId ? "endUserDailyUsd" : "monthlyUsd"];
}

/** The day or month, in UTC, that `at` falls in. */
export function periodOf({ endUserId }: BudgetScope, at: number): { since: Date; renewsAt: number } {
  const date = new Date(at);
  const [year, month, day] = [date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate()];
  return endUserId
    ? { since: new Date(Date.UTC(year, month, day)), renewsAt: Date.UTC(year, month, day + 1) }
    : { since: new Date(Date.UTC(year, month)), renewsAt: Date.UTC(year, month + 1) };
}

export const dayOf = (date: Date): string => date.toISOString().slice(0, 10);

/** The kind of the notice that a halted run leaves. Its subject names the budget, and its run the end user. */
export const HALT_NOTICE = "budget.halted";

export const haltSubjectOf = (scope: BudgetScope): string => `${kindOf(scope)} ${scope.agentId}`;

export function scopeOfHalt(subject: string, endUserId: string | null): BudgetScope | undefined {
  const [kind, agentId = ""] = subject.split(" ");
  if (kind !== "endUser") return { agentId, endUserId: "" };
  return endUserId === null ? undefined : { agentId, endUserId };
}
