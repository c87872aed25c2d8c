import type { Role } from "@/lib/access/actor";
import { currentAuthority } from "@/lib/authority/authority";
import { clock } from "@/lib/base/clock";
import type { EndUser } from "@/lib/base/end-user";
import { AppError, isAppError } from "@/lib/base/errors";
import { sha256Hex } from "@/lib/base/hash";
import { shorten, storable } from "@/lib/base/text";
import { SKIPPED_OVERLAP } from "@/lib/catalog/triggers/overlap";
import { targetOf, triggerConfigOf } from "@/lib/catalog/triggers/trigger-config";
import { mayStartRuns } from "@/lib/configure/write/put-trigger";
import { db } from "@/lib/db/client";
import type { Trigger } from "@/lib/db/generated/client";
import { publish } from "@/lib/db/live";
import { statement } from "@/lib/db/sql";
import { newRun } from "@/lib/engine/create";
import { launchRun } from "@/lib/engine/launch";
import { sessionForKey } from "@/lib/engine/session-key";
import type { Scheduler } from "@/lib/engine/wake";
import { reportTriggerFailure } from "@/lib/notify/outbox";
import { newWorkflowRun, requirePlanningAgent } from "@/lib/runs/actions/start-run";

const ERROR_CHARS = 500;
const TITLE_CHARS = 500;

export interface Firing {
  input: string;
  title?: string;
  due?: { at: number; timeZone: string };
  /** Firings with the same key start one run between them. */
  key?: string;
  /** How long a key counts after it has started a run. */
  keySeconds?: number;
  /** Starts nothing while the run of another key is unfinished. */
  alone?: boolean;
  session?: string;
  endUser?: EndUser;
  labels?: string[];
}

export interface Fired {
  status: "started" | "duplicate" | "filtered";
  runId: string | null;
}

/** Starts the run of one firing, if `describe` gives one. Why none could be started is kept for the trigger's page. */
export async function fire(
  trigger: Trigger,
  describe: () => Firing | undefined | Promise<Firing | undefined>,
  scheduler?: Scheduler,
): Promise<Fired> {
  async function note(data: Partial<Trigger>): Promise<void> {
    await db().trigger.updateMany({ where: { id: trigger.id }, data: { lastFiredAt: clock.date(), ...data } });
    publish(`workspace:${trigger.workspaceId}`, { changed: "triggers" });
  }
  let firing: Firing | undefined;
  try {
    firing = await describe();
    const fired = firing ? await launch(trigger, firing, scheduler) : ({ status: "filtered", runId: null } as const);
    if (fired.status === "started") await note({ lastRunId: fired.runId, lastError: null });
    return fired;
  } catch (error) {
    if (!isAppError(error)) throw error;
    const { mask } = await currentAuthority(trigger.workspaceId);
    const lastError = storable(shorten(mask(error.message), ERROR_CHARS));
    // A delivery that makes no sense is its sender's to mend.
    if (firing && error.message !== SKIPPED_OVERLAP) await reportTriggerFailure(trigger, lastError);
    await note({ lastError });
    throw error;
  }
}

async function releaseExpiredKey(workspaceId: string, idempotencyKey: string, seconds: number): Promise<void> {
  const createdAt = { lte: new Date(clock.now() - seconds * 1000) };
  await db().run.updateMany({ where: { workspaceId, idempotencyKey, createdAt }, data: { idempotencyKey: null } });
}

// A firing's work goes on in a hand-off or a retry.
const selectUnfinished = statement(`
  SELECT FROM "Run" r JOIN "Run" first ON first."sessionId" = r."sessionId" AND first.position = 1
  WHERE r."workspaceId" = $1 AND r.status IN ('queued', 'running', 'waiting') AND r.origin IN ('trigger', 'handoff', 'retry')
    AND starts_with(first."idempotencyKey", $2) AND first."idempotencyKey" <> $3 LIMIT 1`);

async function refuseOverlap(workspaceId: string, prefix: string, ownKey: string): Promise<void> {
  if ((await selectUnfinished([workspaceId, prefix, ownKey])).length > 0)
    throw new AppError("conflict", SKIPPED_OVERLAP);
}

async function launch(
  trigger: Trigger,
  { input, title, due, key, keySeconds, alone, session, endUser, labels }: Firing,
  scheduler?: Scheduler,
): Promise<Fired> {
  const { id, name, workspaceId, ownerId, secretSetBy } = trigger;
  const config = triggerConfigOf(trigger);
  const prefix = `trigger:${id}:`;
  const idempotency = key === undefined ? undefined : { key: prefix + sha256Hex(key), requestHash: "" };
  if (idempotency && keySeconds) await releaseExpiredKey(workspaceId, idempotency.key, keySeconds);
  const launched = await launchRun({ workspaceId, scheduler }, idempotency, async (authority) => {
    if (config.kind === "webhook" && !mayStartRuns(authority.members.get(secretSetBy ?? ""))) {
      throw new AppError(
        "conflict",
        "Whoever set this trigger's secret may no longer start runs. Save it with a new secret.",
      );
    }
    const owner = authority.members.get(ownerId ?? "");
    if (!owner || !mayStartRuns(owner)) {
      throw new AppError("conflict", "This trigger's owner may no longer start runs. Save it to become its owner.");
    }
    if (idempotency && alone) await refuseOverlap(workspaceId, prefix, idempotency.key);
    const details: Parameters<typeof newRun>[1] = {
      sessionId: session === undefined ? undefined : await sessionForKey(workspaceId, prefix + session),
      origin: {
        kind: "trigger",
        triggerId: id,
        name,
        ...(title && { title: shorten(authority.mask(title), TITLE_CHARS) }),
        ...(due && { due }),
      },
      requester: { memberId: owner.memberId, email: owner.email },
      // Whoever knows the secret can put words into the run.
      steerers: secretSetBy && secretSetBy !== ownerId ? [secretSetBy] : undefined,
      endUser,
      input,
      labels,
    };
    return config.workflow
      ? newWorkflowRun({ ...owner, roles: owner.roles as Role[] }, authority, config.workflow, details)
      : newRun(requirePlanningAgent(authority, targetOf(config)), details);
  });
  return "state" in launched
    ? { status: "started", runId: launched.state.id }
    : { status: "duplicate", runId: launched.earlierRunId };
}
