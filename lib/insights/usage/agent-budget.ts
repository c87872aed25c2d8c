import { type Actor, requirePermission } from "@/lib/access/actor";
import { currentAuthority } from "@/lib/authority/authority";
import { clock } from "@/lib/base/clock";
import { budgetUsdOf } from "@/lib/budgets/scope";
import { readBudgetUse } from "@/lib/budgets/use";

/** What counts against an agent's monthly budget, its sub-agents' runs included. Nothing if it has none. */
export async function getAgentBudget(
  actor: Actor,
  agentId: string,
): Promise<{ spentUsd: number; budgetUsd: number } | undefined> {
  requirePermission(actor, "read");
  const scope = { agentId, endUserId: "" };
  const budgetUsd = budgetUsdOf(await currentAuthority(actor.workspaceId), scope);
  if (budgetUsd === undefined) return undefined;
  return { spentUsd: (await readBudgetUse(actor.workspaceId, scope, clock.now())).spent, budgetUsd };
}
