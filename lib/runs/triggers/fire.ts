import { holdersOf } from "@/lib/access/actor";
import { clock } from "@/lib/base/clock";
import { AppError, isAppError } from "@/lib/base/errors";
import { sha256Hex } from "@/lib/base/hash";
import { shorten, storable } from "@/lib/base/text";
import { currentAuthority } from "@/lib/catalog/authority";
import { triggerConfigOf } from "@/lib/catalog/triggers/trigger-config";
import { db } from "@/lib/db/client";
import type { Trigger } from "@/lib/db/generated/client";
import { requirePlanningAgent } from "../actions/start-run";
import { newRun } from "../create";
import { launchRun } from "../launch";
import { sessionForKey } from "../session-key";

const ERROR_CHARS = 500;

export interface Firing {
  input: string;
  /** Firings with the same key start one run between them. */
  key?: string;
  session?: string;
  labels?: string[];
}

export interface Fired {
  status: "started" | "duplicate" | "filtered";
  runId: string | null;
}

/** Starts the run of one firing, if `describe` gives one. Why none could be started is kept for the trigger's page. */
export async function fire(trigger: Trigger, describe: () => Firing | undefined): Promise<Fired> {
  const note = (data: Partial<Trigger>): Promise<unknown> =>
    db().trigger.updateMany({ where: { id: trigger.id }, data: { lastFiredAt: clock.date(), ...data } });
  try {
    const firing = describe();
    const fired = firing ? await launch(trigger, firing) : ({ status: "filtered", runId: null } as const);
    if (fired.status === "started") await note({ lastRunId: fired.runId, lastError: null });
    return fired;
  } catch (error) {
    if (!isAppError(error)) throw error;
    const { mask } = await currentAuthority(trigger.workspaceId);
    await note({ lastError: storable(shorten(mask(error.message), ERROR_CHARS)) });
    throw error;
  }
}

async function launch(trigger: Trigger, { input, key, session, labels }: Firing): Promise<Fired> {
  const { id, name, workspaceId, ownerId } = trigger;
  const idempotency = key === undefined ? undefined : { key: `trigger:${id}:${sha256Hex(key)}`, requestHash: "" };
  const launched = await launchRun(workspaceId, idempotency, async (authority) => {
    const owner = authority.members.get(ownerId);
    if (!owner || !holdersOf("run").roles.some((role) => owner.roles.includes(role))) {
      throw new AppError("conflict", "This trigger's owner may no longer start runs. Save it to become its owner.");
    }
    return newRun(requirePlanningAgent(authority, triggerConfigOf(trigger).agent), {
      sessionId: session === undefined ? undefined : await sessionForKey(workspaceId, `trigger:${id}:${session}`),
      origin: { kind: "trigger", triggerId: id, name },
      requester: { memberId: owner.memberId, email: owner.email },
      input,
      labels,
    });
  });
  return "state" in launched
    ? { status: "started", runId: launched.state.id }
    : { status: "duplicate", runId: launched.earlierRunId };
}
