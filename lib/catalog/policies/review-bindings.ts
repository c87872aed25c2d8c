import { type Actor, can } from "@/lib/access/actor";
import { AppError } from "@/lib/base/errors";
import type { Transaction } from "@/lib/db/client";
import { loosens } from "@/lib/policy/loosens";
import type { AgentConfig } from "../agent-config";
import type { LiveTool } from "../authority-types";
import { loadPolicies } from "../load-authority";
import { WORKSPACE_POLICY } from "../names";
import { reviewsLoosening } from "./publish-policy";

// A builder could otherwise get around a review without touching a policy's text, by changing what it applies to.

const EMPTY = { rules: [], limits: [] };

async function needsOwner(tx: Transaction, actor: Actor): Promise<boolean> {
  return !can(actor, "loosen") && (await reviewsLoosening(tx, actor.workspaceId));
}

function refusal(change: string): AppError {
  return new AppError(
    "forbidden",
    `${change} may let more through. This workspace reviews loosening, so an owner must make that change.`,
  );
}

export async function guardPolicyList(
  tx: Transaction,
  actor: Actor,
  before: AgentConfig,
  after: AgentConfig,
): Promise<void> {
  const [had, has] = [new Set([WORKSPACE_POLICY, ...before.policies]), new Set([WORKSPACE_POLICY, ...after.policies])];
  const changed = had.symmetricDifference(has);
  if (changed.size === 0 || !(await needsOwner(tx, actor))) return;
  const policies = await loadPolicies(tx, actor.workspaceId);
  for (const name of changed) {
    const policy = policies.get(name) ?? EMPTY;
    if (had.has(name) && loosens(policy, EMPTY)) throw refusal(`Taking the policy "${name}" off ${after.name}`);
    if (has.has(name) && loosens(EMPTY, policy)) throw refusal(`Putting ${after.name} under the policy "${name}"`);
  }
}

/** A new tag counts too, since a rule may allow by it. */
export async function guardMarks(tx: Transaction, actor: Actor, before: LiveTool[], after: LiveTool[]): Promise<void> {
  if (before.length === 0 || !(await needsOwner(tx, actor))) return;
  const earlier = new Map(before.map((tool) => [tool.id, tool]));
  for (const { id, tags, labels } of after) {
    const was = earlier.get(id);
    if (!was) continue;
    if (new Set(was.tags).symmetricDifference(new Set(tags)).size > 0) throw refusal(`Changing the tags of ${id}`);
    if (was.labels.some((label) => !labels.includes(label))) throw refusal(`Removing a label from ${id}`);
  }
}
