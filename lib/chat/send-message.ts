import { z } from "zod";
import { countAttempt } from "@/lib/access/rate-limit";
import { AppError, isAppError } from "@/lib/base/errors";
import { sha256Hex } from "@/lib/base/hash";
import { idSchema } from "@/lib/base/id-schemas";
import { newId } from "@/lib/base/ids";
import { CHAT_LIMITS } from "@/lib/base/limits/chat";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { db } from "@/lib/db/client";
import { actOnRun } from "@/lib/engine/act-on-run";
import { newRun } from "@/lib/engine/create";
import { launchRun } from "@/lib/engine/launch";
import { loadRunAt } from "@/lib/engine/load";
import { loadDigest } from "@/lib/engine/load-digest";
import { requireRoomForRun } from "@/lib/engine/session-key";
import type { Waker } from "@/lib/engine/wake";
import type { JournalHead } from "@/lib/journal/events/run";
import { answer } from "@/lib/runs/actions/send-message";
import { awaitsAnswer } from "@/lib/state/call";
import type { Digest } from "@/lib/state/digest";
import { treeOf } from "@/lib/state/related";
import { agentOf, callsById, type Message, queuedMessages, type RunState } from "@/lib/state/run-state";
import { isRoot, loadLatestRuns, requireOwnSession } from "./sessions";
import type { ChatCaller } from "./tokens";

export const chatMessageSchema = z.strictObject({
  text: z.string().max(CHAT_LIMITS.messageChars).regex(/\S/, "Write a message."),
  sessionId: idSchema.optional().describe("Without it, a new session begins."),
});

export const sentSchema = z.object({ sessionId: z.string(), runId: z.string() });
type Sent = z.output<typeof sentSchema>;

/** The same request gives the same id and key, whether it comes to start a run or to join one. */
interface Sending {
  text: string;
  messageId: string;
  idempotency?: { key: string; requestHash: string };
}

const keyReused = (): AppError => new AppError("conflict", "That Idempotency-Key was used for another request.");

const asksQuestion = (run: RunState): boolean => callsById(run, run.open).some(awaitsAnswer);

/** False if the run has ended meanwhile. */
async function join(caller: ChatCaller & Waker, runId: string, { text, messageId: id }: Sending): Promise<boolean> {
  const { decision } = await actOnRun(caller, runId, (unit) => {
    const { state } = unit;
    if (state.messages.has(id)) return true;
    const answers = asksQuestion(state);
    if (state.ended || state.cancelling || !(answers || isRoot(state))) return false;
    if (queuedMessages(state).length >= RUN_LIMITS.queuedMessages)
      throw new AppError("rate_limited", "Too many of your messages are waiting. Try again later.");
    unit.add("message.queued", { id, mode: answers ? "answer" : "note", text, by: caller.author });
    if (answers) answer(unit, state.messages.get(id) as Message);
    return true;
  });
  return decision;
}

/** The session goes on with the agent that had it last, which need not be the one that it began with. */
async function start(caller: ChatCaller & Waker, { text, idempotency }: Sending, last?: RunState): Promise<Sent> {
  try {
    const launched = await launchRun(caller, idempotency, (authority) => {
      const agent = authority.agents.get(last ? agentOf(last).id : caller.agent.id);
      if (!agent?.config.model && !agent?.config.playbook) throw new AppError("unavailable", "");
      return newRun(agent, {
        sessionId: last?.created.sessionId,
        origin: { kind: "request" },
        requester: caller.author,
        endUser: caller.endUser,
        input: text,
        labels: ["untrusted"],
      });
    });
    if ("state" in launched) return { sessionId: launched.state.created.sessionId, runId: launched.state.id };
    const { sessionId, id } = await db().run.findUniqueOrThrow({ where: { id: launched.earlierRunId } });
    return { sessionId, runId: id };
  } catch (error) {
    // Quotas and the state of an agent are the workspace's own business.
    if (!isAppError(error) || error.message === keyReused().message) throw error;
    throw new AppError(error.code, "The assistant cannot take a message now. Try again later.");
  }
}

/** Which run each message joined. One that began a run is found by that run's key. */
const JOINED: Digest<(JournalHead & { ids: string[] })[]> = {
  name: "chat-joined/1",
  empty: [],
  extend: (before, run, related) => [
    ...before,
    ...treeOf(run, related)
      .filter(({ messages }) => messages.size > 0)
      .map(({ id, seq, messages }) => ({ runId: id, seq, ids: [...messages.keys()] })),
  ],
};

async function findJoined(workspaceId: string, messageId: string, runs: RunState[]): Promise<RunState | undefined> {
  const latest = runs.find(({ messages }) => messages.has(messageId));
  const follows = runs[0]?.started?.follows;
  if (latest || !follows) return latest;
  const head = (await loadDigest(workspaceId, JOINED, follows)).find(({ ids }) => ids.includes(messageId));
  return head && loadRunAt(workspaceId, head);
}

async function sentBefore({ workspaceId }: ChatCaller, sending: Sending, runs: RunState[]): Promise<Sent | undefined> {
  const { idempotency, messageId, text } = sending;
  if (!idempotency) return undefined;
  const joined = await findJoined(workspaceId, messageId, runs);
  if (joined && joined.messages.get(messageId)?.text !== text) throw keyReused();
  if (joined) return { sessionId: joined.created.sessionId, runId: joined.id };
  const started = await db().run.findFirst({ where: { workspaceId, idempotencyKey: idempotency.key } });
  if (started && started.requestHash !== idempotency.requestHash) throw keyReused();
  return started ? { sessionId: started.sessionId, runId: started.id } : undefined;
}

/** The message answers an open question, or else joins the run under way, or else starts the session's next run. */
export async function sendChatMessage(
  caller: ChatCaller & Waker,
  { text, sessionId }: z.output<typeof chatMessageSchema>,
  idempotencyKey?: string,
): Promise<Sent> {
  const { workspaceId, endUser, agent } = caller;
  const key = idempotencyKey && sha256Hex(JSON.stringify([agent.id, endUser.id, idempotencyKey]));
  const sending: Sending = {
    text,
    messageId: key ? `msg_${key.slice(0, 32)}` : newId("msg"),
    idempotency: key ? { key: `chat:${key}`, requestHash: sha256Hex(JSON.stringify([text, sessionId])) } : undefined,
  };
  const session = sessionId ? await requireOwnSession(caller, sessionId) : { runs: 0 };
  const runs = sessionId ? (await loadLatestRuns(workspaceId, sessionId)).runs : [];
  const earlier = await sentBefore(caller, sending, runs);
  if (earlier) return earlier;
  const rate = agent.config.chat?.messagesPerMinute;
  await countAttempt("endUserMessages", `${workspaceId} ${agent.id} ${endUser.id}`, "messages", rate);
  const live = runs.filter(({ ended }) => !ended);
  const hasMember = live.some(({ takenOverBy }) => takenOverBy);
  for (const run of new Set([...(hasMember ? [] : live.filter(asksQuestion)), ...live.filter(isRoot)])) {
    if (await join(caller, run.id, sending)) return { sessionId: run.created.sessionId, runId: run.id };
  }
  requireRoomForRun(session);
  // A run that has just ended may have handed the session to another agent.
  const latest = sessionId && live.length > 0 ? (await loadLatestRuns(workspaceId, sessionId)).runs : runs;
  return start(caller, sending, latest.findLast(isRoot));
}
