import { clock } from "@/lib/base/clock";
import { AppError } from "@/lib/base/errors";
import { readKey, signingKeyFrom } from "@/lib/base/keys";
import { LINK_LIMITS } from "@/lib/base/limits/runners";
import { shutdownSignal } from "@/lib/base/shutdown";
import { SKILL_ROOT } from "@/lib/base/skill-paths";
import { Wakeup } from "@/lib/base/wakeup";
import { openLookups } from "@/lib/catalog/runners/ask-runner";
import { isFinishing, isOnline } from "@/lib/catalog/runners/presence";
import { isShell, skillsToMount } from "@/lib/catalog/skills/mounted-skills";
import { db } from "@/lib/db/client";
import type { Runner } from "@/lib/db/generated/client";
import { publish, subscribe } from "@/lib/db/live";
import { filesSentBy } from "@/lib/environments/http/file-arguments";
import {
  type Answer,
  type AttemptRef,
  keyOf,
  type Permit,
  PROTOCOL_VERSION,
  type Received,
} from "@/lib/environments/runner/protocol";
import { signForRunner } from "@/lib/environments/runner/signing";
import { readFilesOf } from "@/lib/gate/read-files";
import { callsForRunner, type RunnerCall, wakeRunsWaitingForRunner } from "../runner-calls";

type Address = Pick<Permit, "protocol" | "runnerId" | "pollId">;

/** In case a hint is lost. */
const LOOK_AGAIN_MS = 2500;

export async function presenceChanged({ workspaceId }: Runner): Promise<void> {
  await wakeRunsWaitingForRunner(workspaceId);
  publish(`workspace:${workspaceId}`, { changed: "runners" });
}

async function requireCurrent(runner: Runner, instanceId: string): Promise<void> {
  const now = await db().runner.findUnique({ where: { id: runner.id }, select: { tokenHash: true, instanceId: true } });
  if (now?.tokenHash !== runner.tokenHash) throw new AppError("unauthenticated", "This runner was revoked.");
  if (now.instanceId !== instanceId)
    throw new AppError("conflict", `Another process has connected as the runner ${runner.name}.`);
}

const commandOf = ({ tool, frozen: { arguments: args } }: RunnerCall): string =>
  tool && isShell(tool) && typeof args.command === "string" ? args.command : "";

const sendsFiles = (call: RunnerCall): boolean =>
  filesSentBy(call.tool?.route, call.frozen.arguments).length > 0 || SKILL_ROOT.test(commandOf(call));

async function permitFor(call: RunnerCall, address: Address, arrivedAt: number): Promise<Permit> {
  const { invocationId, attempt, ledgerId, frozen, inputHash, expect, tool } = call;
  const route = call.cancel ? undefined : tool?.route;
  const files = await readFilesOf(
    { workspaceId: frozen.workspace, sessionIds: call.sessionIds },
    route,
    frozen.arguments,
  );
  return {
    ...address,
    kind: "call",
    invocationId,
    attempt,
    ledgerId,
    startWithinMs: call.sendBy - arrivedAt,
    frozen: frozen as Permit["frozen"],
    inputHash,
    tool:
      tool && route
        ? {
            route,
            isRead: tool.effect === "read",
            timeoutSeconds: tool.timeoutSeconds,
            restrictions: call.restrictions,
            skills: await skillsToMount(frozen.workspace, commandOf(call), call.skills),
          }
        : null,
    ...(files.length > 0 && { files: files.map((data) => Buffer.from(data).toString("base64")) }),
    expect,
    session: call.session,
  };
}

/** A call that is no longer listed was given up on, and must not go on either. */
function toCancel(calls: RunnerCall[], { inHand }: Received<"drain">): AttemptRef[] {
  const wanted = new Set(calls.filter((call) => !call.cancel).map(keyOf));
  return inHand
    .filter((held) => !held.cancelled && !wanted.has(keyOf(held)))
    .map(({ invocationId, attempt }) => ({ invocationId, attempt }));
}

async function workFor(runner: Runner, poll: Received<"poll">, arrivedAt: number): Promise<Answer<"poll">> {
  const [calls, lookups] = await Promise.all([
    callsForRunner(runner.id),
    openLookups(runner, poll.lookupsInHand),
    requireCurrent(runner, poll.instanceId),
  ]);
  const inHand = new Map(poll.inHand.map((held) => [keyOf(held), held]));
  const room = Math.min(LINK_LIMITS.permitsPerPoll, LINK_LIMITS.callsInHand - inHand.size);
  const waiting = calls.filter((call) => !inHand.has(keyOf(call)));
  // One upload to an answer keeps the answer small. The next poll follows at once.
  const upload = waiting.find(sendsFiles);
  const due = waiting.filter((call) => call === upload || !sendsFiles(call)).slice(0, room);
  const cancel = toCancel(calls, poll);
  if (due.length + lookups.length === 0) return { permits: [], lookups: [], cancel };
  const key = signingKeyFrom(readKey("permit"));
  const address = { protocol: PROTOCOL_VERSION, runnerId: runner.id, pollId: poll.pollId } as const;
  return {
    permits: await Promise.all(due.map(async (call) => signForRunner(await permitFor(call, address, arrivedAt), key))),
    lookups: lookups.map((lookup) => signForRunner({ ...address, kind: "lookup", ...lookup }, key)),
    cancel,
  };
}

/** Looks until an answer has something in it. Gives nothing once a poll's time is up. */
async function holdUntilNews<News extends Record<string, unknown[]>>(
  runner: Runner,
  disconnected: AbortSignal,
  look: () => Promise<News>,
): Promise<News | undefined> {
  // An empty answer would bring the next poll at once, while an error makes the runner pause.
  if (shutdownSignal().aborted) throw new AppError("unavailable", "Reins is stopping.");
  const over = AbortSignal.any([disconnected, shutdownSignal(), AbortSignal.timeout(LINK_LIMITS.pollMs)]);
  const wakeup = new Wakeup();
  const unsubscribe = subscribe(`runner:${runner.id}`, wakeup.notify);
  try {
    while (!over.aborted) {
      const news = await look();
      if (Object.values(news).some((list) => list.length > 0)) return news;
      await wakeup.wait(LOOK_AGAIN_MS, over);
    }
    return undefined;
  } finally {
    unsubscribe();
  }
}

/**
 * Offers whatever is running and not in the runner's hands, and waits a while if there is nothing. The server keeps no
 * record of what it has offered, so a lost answer costs nothing: the runner's ledger decides what an offer means.
 */
export async function answerPoll(
  runner: Runner,
  poll: Received<"poll">,
  disconnected: AbortSignal,
): Promise<Answer<"poll">> {
  const arrivedAt = clock.now();
  // A poll that arrives late must not bring back a runner that has begun to stop.
  const where = { id: runner.id, instanceId: poll.instanceId, lastSeenAt: { not: null } };
  const seen = await db().runner.updateMany({ where, data: { lastSeenAt: clock.date() } });
  if (seen.count > 0 && !isOnline(runner)) await presenceChanged(runner);
  const work = await holdUntilNews(runner, disconnected, () => workFor(runner, poll, arrivedAt));
  return work ?? { permits: [], lookups: [], cancel: [] };
}

/** Notes that a runner is finishing its calls, and waits a while for one of them to be cancelled. */
export async function answerDrain(
  runner: Runner,
  drain: Received<"drain">,
  disconnected: AbortSignal,
): Promise<Answer<"drain">> {
  const where = { id: runner.id, instanceId: drain.instanceId };
  const seen = await db().runner.updateMany({ where, data: { lastSeenAt: null, leftAt: clock.date() } });
  if (seen.count > 0 && !isFinishing(runner)) await presenceChanged(runner);
  const news = await holdUntilNews(runner, disconnected, async () => {
    const [calls] = await Promise.all([callsForRunner(runner.id), requireCurrent(runner, drain.instanceId)]);
    return { cancel: toCancel(calls, drain) };
  });
  return news ?? { cancel: [] };
}
