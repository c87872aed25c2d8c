import { clock } from "@/lib/base/clock";
import {
  type BudgetScope,
  budgetUsdOf,
  kindOf,
  NEARLY_SPENT,
  periodOf,
  TOLERANCE_USD,
  WHOLE_WORKSPACE,
} from "@/lib/budgets/scope";
import type { SharedBudget } from "@/lib/budgets/use";
import type { AgentVersion, Authority } from "@/lib/catalog/authority-types";
import type { Blocker } from "@/lib/gate/gate";
import { query, type Querying } from "@/lib/gate/queries";
import type { PlannedStep } from "@/lib/planners/types";
import { foldJournal } from "@/lib/state/fold";
import { originRules } from "@/lib/state/origins";
import { newRun } from "../create";
import { spentBy } from "../rows";
import type { Stop } from "../stops";
import type { UnitOfWork } from "../unit-of-work";

/** What others have set aside is usually more than they spend, so a run that it holds up looks again soon. */
const RECHECK_MS = 1000;

interface Budget {
  name: string;
  usd: number;
  /** The part of it that a parent set when it delegated, which nobody can raise. */
  share?: number;
  /** Absent when no other run draws on it, so that the run's own journal has the answer. */
  shared?: SharedBudget;
  /** Absent for the budget of one run. */
  scope?: BudgetScope;
  renewsAt?: number;
}

function budgetsOf({ state, authority, now }: Pick<UnitOfWork, "state" | "authority" | "now">): Budget[] {
  const budgets: Budget[] = state.created.lineage.map(({ runId, agent, usd = Infinity }) => ({
    name: runId === state.id ? "This run's budget" : `The budget of the ${agent.name} run above it`,
    usd: Math.min(usd, authority.agents.get(agent.id)?.config.limits.usd ?? Infinity),
    share: usd,
    shared: runId === state.id ? undefined : { runId },
  }));
  const { partOf } = state.created;
  if (partOf) {
    // The present budget counts, so that it can be raised. Deleting the workflow does not lift it.
    const workflow = authority.workflows.get(partOf.name);
    const usd = (workflow ? workflow.config.limits?.usd : partOf.usd) ?? Infinity;
    budgets.push({ name: `The budget of the workflow ${partOf.name}`, usd, shared: { runId: partOf.runId } });
  }
  const endUserId = originRules(state).rehearsal ? undefined : state.endUser?.id;
  const addRenewing = (name: string, scope: BudgetScope): void => {
    const usd = budgetUsdOf(authority, scope);
    if (usd === undefined) return;
    budgets.push({ name, usd, scope, shared: scope, renewsAt: periodOf(scope, now).renewsAt });
  };
  // Longer periods come first, so that nobody is promised tomorrow what the month has no room for.
  const agents = new Map(state.created.lineage.map(({ agent }) => [agent.id, agent.name]));
  addRenewing("The workspace's budget for this month", WHOLE_WORKSPACE);
  for (const [agentId, name] of agents) addRenewing(`The ${name} agent's monthly budget`, { agentId, endUserId: "" });
  for (const [agentId, name] of agents)
    if (endUserId) addRenewing(`The ${name} agent's daily budget for this end user`, { agentId, endUserId });
  return budgets.filter(({ usd }) => usd !== Infinity);
}

/** Whether anything limits what a new run of this agent may spend. */
export function isBudgeted(authority: Authority, agent: AgentVersion): boolean {
  const { id, created } = newRun(agent, {
    origin: { kind: "gateway" },
    requester: { memberId: "", email: "" },
    input: "",
  });
  const now = clock.now();
  const state = foldJournal(id, [{ seq: 1, at: now, type: "run.created", data: created }]);
  return agent.config.limits.tokens !== undefined || budgetsOf({ state, authority, now }).length > 0;
}

const dollars = (usd: number): string => `$${Number(usd.toPrecision(4))}`;

/**
 * Sets aside the most that a step can cost under every budget that covers it, or says which one has no room. With
 * `dryRun` it only says so.
 */
export function* reserveBudget(
  unit: UnitOfWork,
  step: Pick<PlannedStep, "maxCostUsd" | "capAt">,
  { dryRun = false }: { dryRun?: boolean } = {},
): Querying<Blocker | Stop | undefined> {
  const budgets = budgetsOf(unit);
  const cost = budgets.length > 0 ? step.maxCostUsd() : 0;
  if (cost === 0) return undefined;
  if (cost === null) {
    return {
      on: "budget",
      reason: "The model has no known price, so no budget can be kept. Give its provider a price for it.",
    };
  }
  // A harness is told how much is left, and no append checks a dry run, so both must read it.
  const isSafe = !step.capAt && !dryRun && (yield* wereFarFromSpent(unit, budgets, cost));
  const room = isSafe ? Infinity : yield* findRoom(unit, budgets, cost);
  if (typeof room !== "number") return room;
  if (dryRun) return undefined;
  step.capAt?.(room);
  for (const { usd, shared } of budgets) {
    if (!shared) continue;
    unit.reservedUsd = cost;
    // Laxer than `findRoom`, so that rounding cannot refuse a step again and again.
    unit.budgetNeeds.push({ budget: shared, most: usd + 2 * TOLERANCE_USD - spentBy(unit.events) - cost });
  }
  return undefined;
}

/** Such budgets are not read. The commit checks them, and if it is refused, what was last seen is forgotten. */
function* wereFarFromSpent(unit: UnitOfWork, budgets: readonly Budget[], cost: number): Querying<boolean> {
  for (const { usd, shared } of budgets) {
    const use = shared ? yield* query("lastBudgetUse", shared) : { spent: unit.state.costUsd, reserved: 0 };
    if (!use || use.spent + use.reserved + cost > (shared ? NEARLY_SPENT * usd : usd)) return false;
  }
  return true;
}

/** What is left of the tightest budget, or why the step does not fit. */
function* findRoom(unit: UnitOfWork, budgets: readonly Budget[], cost: number): Querying<number | Blocker | Stop> {
  let room = Infinity;
  let crowded: Blocker | undefined;
  for (const { name, usd, share = Infinity, shared, scope, renewsAt } of budgets) {
    const use = shared && (yield* query("budgetUse", shared));
    const spent = use ? use.spent + spentBy(unit.events) : unit.state.costUsd;
    room = Math.min(room, usd - spent);
    const fits = (reserved: number): boolean => spent + reserved + cost <= usd + TOLERANCE_USD;
    if (fits(use?.reserved ?? 0)) continue;
    const noRoom = `has no room for a step that can cost up to ${dollars(cost)}.`;
    if (spent + cost > share + TOLERANCE_USD)
      return { stopReason: "budget", reason: `The delegated share of ${dollars(share)} ${noRoom}` };
    if (fits(0)) {
      const reason = `${name} of ${dollars(usd)} has no room until other runs' steps have ended.`;
      crowded ??= { on: "budget", reason, heldBy: "reserves", until: unit.now + RECHECK_MS };
      continue;
    }
    const reason = `${name} of ${dollars(usd)} ${noRoom} Raise it to go on.`;
    if (scope) unit.spentBudget = { scope, reason };
    return { on: "budget", reason, heldBy: scope && kindOf(scope), until: renewsAt };
  }
  return crowded ?? room;
}

/** A run's `tokens` limit covers it and every run below it, so each limit of the lineage can stop this run. */
export function* tokenStop({ state, scope }: UnitOfWork): Querying<Stop | undefined> {
  for (const { runId, version } of scope.lineage.toReversed()) {
    const { tokens: limit } = version.config.limits;
    if (limit === undefined) continue;
    const own = runId === state.id;
    const othersTokens = own && state.delegations.length === 0 ? 0 : yield* query("othersTokens", runId);
    if (state.inputTokens + state.outputTokens + othersTokens < limit) continue;
    const whose = own ? "The run" : `The ${version.name} run above it`;
    return { stopReason: "tokens", reason: `${whose} reached its limit of ${limit} tokens.` };
  }
  return undefined;
}
