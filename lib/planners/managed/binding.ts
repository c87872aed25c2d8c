import { clock } from "@/lib/base/clock";
import { sha256Hex } from "@/lib/base/hash";
import { newId } from "@/lib/base/ids";
import { db } from "@/lib/db/client";
import type { ModelTarget } from "../model/clients";
import { functionTools } from "../model/tools";
import type { PlanHooks, PlanRequest } from "../types";
import { addressOf } from "./connect";
import { deleteSoon } from "./deletion";
import { clearToLeave, confirmDeliveries } from "./egress";
import { type Harness, statusOfError } from "./harness";
import { markOf } from "./mark";
import { openingText } from "./words";

export interface Step {
  request: PlanRequest;
  target: ModelTarget;
  hooks: PlanHooks;
  harness: Harness;
  /** What the run's budgets leave, if it has any. */
  roomCents?: number;
}

/** The session that plans for a run now. */
export interface Binding {
  id: string;
  remoteId: string;
}

/** Takes a session out of use for good. No call of it is proposed again. */
export async function retire(id: string, reason: string): Promise<void> {
  await db().managedSession.updateMany({
    where: { id, retiredReason: null },
    data: { retiredReason: reason, deleteAt: clock.date() },
  });
  await deleteSoon();
}

function configHashOf({ request, target }: Step): string {
  const { instructions, agent } = request;
  return sha256Hex(
    JSON.stringify([addressOf(target.provider), target.model, instructions, agent.modelOptions?.reasoning]),
  );
}

async function bind(id: string, remoteId: string): Promise<Binding> {
  await confirmDeliveries(id);
  await db().managedSession.update({ where: { id }, data: { remoteId } });
  return { id, remoteId };
}

/** The intent is recorded first, because creation is not idempotent and its answer can be lost. */
async function createSession(step: Step, epoch: number): Promise<Binding> {
  const { request, target, hooks, harness } = step;
  const { runId, authority, transcript, skipped = 0 } = request;
  const content = await openingText(request, hooks);
  const { id } = await db().managedSession.create({
    data: {
      id: newId("msn"),
      workspaceId: authority.workspaceId,
      runId,
      epoch,
      model: target.model,
      configHash: configHashOf(step),
      address: addressOf(target.provider),
      createdAt: clock.date(),
    },
  });
  const outlet = { sessionId: id, mask: authority.mask };
  const instructions = await clearToLeave(outlet, { kind: "instructions", place: 0, content: request.instructions });
  const tools = await clearToLeave(outlet, { kind: "tools", place: 0, content: functionTools(request.tools).tools });
  const opening = await clearToLeave(outlet, {
    kind: "message",
    place: 1,
    through: skipped + transcript.length,
    content,
  });
  try {
    const remoteId = await harness.create({
      nonce: id,
      modelId: target.modelId,
      reasoning: request.agent.modelOptions?.reasoning,
      instructions: instructions.content,
      tools: tools.content,
      opening: opening.content,
      capCents: step.roomCents,
    });
    return await bind(id, remoteId);
  } catch (error) {
    const status = statusOfError(error) ?? 500;
    if (status < 500 && status !== 408 && status !== 409) {
      const data = { retiredReason: "The provider refused to create it.", deletedAt: clock.date() };
      await db().managedSession.update({ where: { id }, data });
    }
    throw error;
  }
}

/** Whether another planner has taken a turn since this session began, which the session knows nothing of. */
async function missedTurns({ transcript, skipped = 0 }: PlanRequest, id: string): Promise<boolean> {
  const latest = transcript.findLastIndex(({ role }) => role === "assistant");
  const turn = transcript[latest];
  if (turn?.role !== "assistant" || markOf(turn.parts)?.session === id) return false;
  return !(await db().managedDelivery.findFirst({ where: { sessionId: id, through: { gt: skipped + latest } } }));
}

/** The run's present session, or a new one if it has none that it can go on with. */
export async function bindingFor(step: Step): Promise<Binding> {
  const { request, harness } = step;
  const latest = await db().managedSession.findFirst({ where: { runId: request.runId }, orderBy: { epoch: "desc" } });
  if (!latest || latest.retiredReason) return createSession(step, (latest?.epoch ?? 0) + 1);

  const { id, remoteId, createdAt } = latest;
  if (latest.configHash !== configHashOf(step) || (await missedTurns(request, id))) {
    await retire(id, "The run changed its model.");
  } else {
    if (remoteId) return { id, remoteId };
    const [found] = await harness.find(id, createdAt);
    if (found) return bind(id, found);
    await retire(id, "Its creation was never confirmed.");
  }
  return createSession(step, latest.epoch + 1);
}
