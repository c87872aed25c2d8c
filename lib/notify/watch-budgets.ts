import { currentAuthority } from "@/lib/authority/authority";
import { clock } from "@/lib/base/clock";
import { NOTIFY_LIMITS } from "@/lib/base/limits/notify";
import { log } from "@/lib/base/log";
import {
  type BudgetScope,
  budgetUsdOf,
  HALT_NOTICE,
  kindOf,
  NEARLY_SPENT,
  periodOf,
  scopeOfHalt,
  TOLERANCE_USD,
} from "@/lib/budgets/scope";
import { type GrownTotal, totalSpend } from "@/lib/budgets/totals";
import { readBudgetUse } from "@/lib/budgets/use";
import type { Authority } from "@/lib/catalog/authority-types";
import { db } from "@/lib/db/client";
import type { Notice } from "@/lib/db/generated/client";
import type { BudgetWarning } from "./budget-warning";
import { sendBudgetWarning } from "./outbox";

/** Each warning goes once for a budget's period and amount, so a budget that is raised warns anew. */
function warnOnce(
  { workspaceId, agents }: Authority,
  scope: BudgetScope,
  at: number,
  facts: Omit<BudgetWarning, "budget" | "agent">,
): Promise<void> {
  const { agentId, endUserId } = scope;
  const key = { workspaceId, agentId, endUserId, since: periodOf(scope, at).since };
  const [mark, usd] = [facts.halted ? "haltedAtUsd" : "warnedAtUsd", facts.budgetUsd];
  const warning = { budget: kindOf(scope), agent: agents.get(agentId)?.name, ...facts };
  return sendBudgetWarning(workspaceId, warning, async ({ budgetTotal }) => {
    await budgetTotal.createMany({ data: key, skipDuplicates: true });
    const where = { ...key, OR: [{ [mark]: null }, { [mark]: { not: usd } }] };
    return (await budgetTotal.updateMany({ where, data: { [mark]: usd } })).count === 1;
  });
}

async function warnIfNearlySpent(authority: Authority, total: GrownTotal): Promise<void> {
  const { usd: spentUsd, since, warnedAtUsd, endUserId, runId } = total;
  const [budgetUsd, now] = [budgetUsdOf(authority, total), clock.now()];
  if (budgetUsd === undefined || budgetUsd === warnedAtUsd) return;
  if (spentUsd + TOLERANCE_USD < budgetUsd * NEARLY_SPENT) return;
  if (Date.parse(since) !== periodOf(total, now).since.getTime()) return;
  // A warning names no end user, so only a run of theirs can say who it is.
  await warnOnce(authority, total, now, { halted: false, spentUsd, budgetUsd, ...(endUserId && { runId }) });
}

async function announceHalt({ id, workspaceId, runId, subjectId, createdAt }: Notice): Promise<void> {
  const run = await db().run.findUnique({ where: { id: runId }, select: { endUserId: true } });
  const scope = scopeOfHalt(subjectId ?? "", run?.endUserId ?? null);
  const authority = await currentAuthority(workspaceId);
  const budgetUsd = scope && budgetUsdOf(authority, scope);
  if (scope && budgetUsd !== undefined) {
    const at = createdAt.getTime();
    const { spent } = await readBudgetUse(workspaceId, scope, at);
    await warnOnce(authority, scope, at, { halted: true, spentUsd: spent, budgetUsd, runId });
  }
  await db().notice.deleteMany({ where: { id } });
}

const logFailure = (err: unknown): void => log.warn({ err }, "A budget's warning could not be queued");

/** Brings the budgets' totals a batch further, and warns of those that are nearly spent or have halted a run. */
export async function watchBudgets(): Promise<void> {
  for (const [workspaceId, totals] of Map.groupBy(await totalSpend(), (total) => total.workspaceId)) {
    const authority = await currentAuthority(workspaceId).catch(logFailure);
    if (authority) for (const total of totals) await warnIfNearlySpent(authority, total).catch(logFailure);
  }
  const halts = { where: { kind: HALT_NOTICE }, orderBy: { id: "asc" }, take: NOTIFY_LIMITS.spendBatch } as const;
  for (const notice of await db().notice.findMany(halts)) await announceHalt(notice).catch(logFailure);
}
