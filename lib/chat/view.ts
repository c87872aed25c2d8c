import { z } from "zod";
import { currentAuthority } from "@/lib/authority/authority";
import { clock } from "@/lib/base/clock";
import { timeSchema } from "@/lib/base/id-schemas";
import type { Authority } from "@/lib/catalog/authority-types";
import { describeCall } from "@/lib/catalog/describe-call";
import { LONG_WAITS } from "@/lib/engine/loop/conversation";
import { loadDigest } from "@/lib/engine/load-digest";
import { RUN_STATUSES, type RunStatus } from "@/lib/journal/events/run";
import { redactorFor } from "@/lib/planners/filters";
import { END_USER, isConfirmation } from "@/lib/policy/terms";
import { type Call, type FrozenCall, isFrozen, unboundArgumentsOf } from "@/lib/state/call";
import { owesReply } from "@/lib/state/conversation";
import { agentOf, callsById, type RunState, statusOf } from "@/lib/state/run-state";
import { SAID, type Said, saidIn } from "./said";
import { isRoot, type LatestRuns, loadLatestRuns, loadNeverStarted, requireOwnSession } from "./sessions";
import type { ChatCaller } from "./tokens";

// All that an end user is ever shown is put together here, from what is meant for them and from nothing else.

const chatMessageSchema = z.object({
  id: z.string(),
  at: timeSchema,
  role: z.enum(["user", "assistant"]),
  text: z.string(),
  staff: z.literal(true).optional().describe("A person wrote it, and not the agent."),
});
export type ChatMessage = z.output<typeof chatMessageSchema>;

const confirmationSchema = z.object({
  id: z.string(),
  summary: z.string(),
  arguments: z.record(z.string(), z.unknown()),
  inputHash: z.string(),
});

export const chatViewSchema = z.object({
  id: z.string(),
  status: z.enum(RUN_STATUSES).describe("`queued` or `running` while a reply is on its way."),
  messages: z.array(chatMessageSchema),
  confirmations: z.array(confirmationSchema).describe("The calls that wait for the end user's own yes or no."),
});
export type ChatView = z.output<typeof chatViewSchema>;

function shownOf(said: readonly Said[], firstRunId: string, authority: Authority): Said[] {
  return said
    .filter(({ id, byMember }) => !byMember || id === firstRunId)
    .map((each) => {
      if (each.askedBy === undefined) return each;
      const agent = authority.agents.get(each.askedBy)?.config;
      return { ...each, text: (agent ? redactorFor({ agent, authority }).redact : authority.mask)(each.text) };
    })
    .filter(({ text }) => text.trim() !== "")
    .sort((a, b) => a.at - b.at);
}

/** Said in the agent's place, again after each message, while it cannot answer. It names no amount. */
function budgetNotice(runs: readonly RunState[], said: readonly Said[]): Said[] {
  const halted = runs.find(({ waiting, ended }) => !ended && waiting?.on === "budget" && waiting.heldBy !== "reserves");
  if (!halted?.waiting) return [];
  const { at, seq, heldBy } = halted.waiting;
  const text =
    heldBy === "endUser"
      ? "You have reached the daily limit for this chat. Your message is saved, and will be answered when the limit resets."
      : "The assistant is not available right now. Your message is saved, and will be answered when it is back.";
  const last = said.at(-1);
  return [{ id: `${last?.id ?? halted.id}_notice`, at: Math.max(at, last?.at ?? 0), seq, role: "assistant", text }];
}

export function awaitsConfirmation(call: Call, now: number): call is FrozenCall {
  const { approval } = call;
  if (!isFrozen(call) || approval?.status !== "pending" || approval.expiresAt <= now) return false;
  return approval.terms.some(isConfirmation) && !approval.votes.some(({ by }) => by.memberId === END_USER.memberId);
}

/** It leaves out the arguments that Reins bound. */
function confirmationOf(call: FrozenCall, authority: Authority): ChatView["confirmations"][number] {
  const { tool, bound = [], inputHash } = call;
  const shown = unboundArgumentsOf(call);
  const template = authority.tools.get(tool)?.summary;
  const summary = template?.replace(/\{([^{}:.]+)(?:[:.][^{}]*)?\}/g, (whole, name: string) =>
    bound.includes(name) ? "…" : whole,
  );
  return {
    id: call.approval?.id ?? "",
    summary: describeCall({ id: tool, summary }, shown),
    arguments: shown,
    inputHash,
  };
}

/** Whether a run that shows as waiting has been told something that it is about to answer. */
function isAboutToReply(run: RunState, authority: Authority): boolean {
  const { waiting } = run;
  if (!waiting || run.takenOverBy || !LONG_WAITS.includes(waiting.on)) return false;
  const isNews = [...run.messages.values()].some(({ seq }) => seq > waiting.seq);
  const hasModel = authority.agents.get(agentOf(run).id)?.config.model !== undefined;
  return hasModel && owesReply(run) && (isNews || run.deferred.length === 0) && run.timeline.at(-1)?.kind !== "failed";
}

function statusOfSession(runs: readonly RunState[], authority: Authority): RunStatus {
  const roots = runs.filter(isRoot);
  const current = roots.find(({ ended }) => !ended) ?? roots.at(-1);
  if (!current) return "queued";
  const status = statusOf(current);
  if (status !== "waiting") return status;
  if (runs.some(({ waiting, ended }) => !ended && waiting?.heldBy === "reserves")) return "running";
  const children = runs.filter((run) => !isRoot(run) && !run.ended);
  const childWorks =
    current.waiting?.on === "child" && (children.length === 0 || children.some(({ waiting }) => !waiting));
  return childWorks || isAboutToReply(current, authority) ? "running" : "waiting";
}

async function saidBefore(workspaceId: string, sessionId: string, { position, runs }: LatestRuns): Promise<Said[]> {
  const follows = runs[0]?.started?.follows;
  const unanswered = await loadNeverStarted(workspaceId, sessionId, position);
  return [...(follows ? await loadDigest(workspaceId, SAID, follows) : []), ...unanswered.flatMap(saidIn)];
}

export async function getChat(caller: ChatCaller, sessionId: string): Promise<ChatView> {
  return (await readChat(caller, sessionId)).view;
}

export interface ChatReading {
  view: ChatView;
  position: number;
}

/** With `from`, a `position` that it gave before, the view leaves out the messages of the runs before that. */
export async function readChat(caller: ChatCaller, sessionId: string, from?: number): Promise<ChatReading> {
  const { workspaceId } = caller;
  const [{ firstRunId }, authority] = await Promise.all([
    requireOwnSession(caller, sessionId),
    currentAuthority(workspaceId),
  ]);
  const latest = await loadLatestRuns(workspaceId, sessionId, from);
  const earlier = from === undefined ? await saidBefore(workspaceId, sessionId, latest) : [];
  const said = shownOf([...earlier, ...latest.runs.flatMap(saidIn)], firstRunId, authority);
  return { view: viewOf(sessionId, latest.runs, said, authority), position: latest.position };
}

function viewOf(sessionId: string, runs: readonly RunState[], said: readonly Said[], authority: Authority): ChatView {
  const now = clock.now();
  return {
    id: sessionId,
    status: statusOfSession(runs, authority),
    messages: [...said, ...budgetNotice(runs, said)].map(({ id, at, role, text, staff }) => ({
      id,
      at: new Date(at).toISOString(),
      role,
      text,
      ...(staff && { staff }),
    })),
    confirmations: runs
      .flatMap((run) => callsById(run, run.open))
      .flatMap((call) => (awaitsConfirmation(call, now) ? [confirmationOf(call, authority)] : [])),
  };
}
