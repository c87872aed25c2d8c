import { z } from "zod";
import type { Actor } from "@/lib/access/actor";
import { currentAuthority } from "@/lib/authority/authority";
import { DASHBOARD_LIMITS } from "@/lib/base/limits/dashboard";
import { shorten } from "@/lib/base/text";
import type { Authority } from "@/lib/catalog/authority-types";
import { db } from "@/lib/db/client";
import type { Invocation } from "@/lib/db/generated/client";
import type { VoteRow } from "@/lib/engine/rows";
import { type EventPointer, inBatches } from "@/lib/journal/batches";
import { readEventsAt } from "@/lib/journal/read";
import { quorumOf } from "@/lib/policy/terms";
import type { Terms } from "@/lib/policy/types";
import { neededForRow, neededSchema } from "./approvals";
import { headlineOf } from "./headline";
import { countOf, groupWaiting, type WaitingGroup } from "./waiting";

const inboxEntrySchema = z.object({
  id: z.string().describe("The approval's id, or the invocation's for an unknown outcome or a question."),
  kind: z.enum(["approval", "unknown", "question"]),
  contradicted: z
    .boolean()
    .optional()
    .describe("For an unknown outcome: the tool's late answer says the opposite of a person's word."),
  runId: z.string(),
  agent: z.string(),
  requester: z.string().describe("The email address of the person whom the run is for."),
  endUserId: z.string().nullable(),
  tool: z.string(),
  effect: z.string().nullable(),
  headline: z.string(),
  mine: z.boolean().describe("Whether the caller can act on it now."),
  votes: z.number(),
  quorum: z.number(),
  needed: neededSchema,
  createdAt: z.string(),
  expiresAt: z.string().nullable(),
});
export type InboxEntry = z.infer<typeof inboxEntrySchema>;

export const inboxSchema = z.object({
  data: z.array(inboxEntrySchema),
  total: z.number().describe("How many match, listed or not."),
  mine: z.number().describe("How many of those the caller can act on."),
  agents: z.array(z.string()).describe("Every agent that has a request waiting."),
});
export type Inbox = z.infer<typeof inboxSchema>;

export const inboxQuerySchema = z.object({
  agent: z.string().optional(),
  limit: z.coerce.number().int().min(1).max(DASHBOARD_LIMITS.inboxEntries).default(DASHBOARD_LIMITS.inboxShown),
});

interface Chosen {
  invocationId: string;
  dueAt: number;
  mine: boolean;
}

/** The most urgent requests in order, preferring those that the actor can act on. */
function choose(groups: readonly WaitingGroup[], limit: number): Chosen[] {
  const byUrgency = (a: Chosen, b: Chosen): number => a.dueAt - b.dueAt || (a.invocationId < b.invocationId ? -1 : 1);
  return groups
    .flatMap(({ first, mine }) => first.map((request) => ({ ...request, mine })))
    .toSorted((a, b) => Number(b.mine) - Number(a.mine) || byUrgency(a, b))
    .slice(0, limit)
    .toSorted(byUrgency);
}

/** By call. Arguments can be large, so only some are held at a time. */
async function headlinesOf({ workspaceId, tools }: Authority, calls: Invocation[]): Promise<Map<string, string>> {
  const openingOf = ({ runId, seq }: Invocation): EventPointer[] => [[runId, seq]];
  const headlines = new Map<string, string>();
  for (const batch of await inBatches(workspaceId, calls, openingOf)) {
    const eventAt = await readEventsAt(workspaceId, batch.flatMap(openingOf));
    for (const { id, runId, seq, tool } of batch) {
      const event = eventAt(runId, seq);
      if (event?.type !== "call.frozen") continue;
      const headline = headlineOf(tool, event.data.frozen.arguments, tools.get(tool)?.summary);
      // A copy, since a slice of a text keeps all of it in memory.
      headlines.set(id, structuredClone(shorten(headline, DASHBOARD_LIMITS.headlineChars)));
    }
  }
  return headlines;
}

async function entriesOf(workspaceId: string, chosen: readonly Chosen[]): Promise<InboxEntry[]> {
  const ids = chosen.map(({ invocationId }) => invocationId);
  const [calls, approvals, authority] = await Promise.all([
    db().invocation.findMany({ where: { workspaceId, id: { in: ids } } }),
    db().approval.findMany({ where: { workspaceId, invocationId: { in: ids }, status: "pending" } }),
    currentAuthority(workspaceId),
  ]);
  const [runs, headlines] = await Promise.all([
    db().run.findMany({
      where: { workspaceId, id: { in: calls.map(({ runId }) => runId) } },
      select: { id: true, agentName: true, requesterEmail: true, endUserId: true },
    }),
    headlinesOf(authority, calls),
  ]);
  const callOf = new Map(calls.map((call) => [call.id, call]));
  const approvalOf = new Map(approvals.map((approval) => [approval.invocationId, approval]));
  const runOf = new Map(runs.map((run) => [run.id, run]));
  return chosen.flatMap(({ invocationId, mine }): InboxEntry[] => {
    const [call, approval] = [callOf.get(invocationId), approvalOf.get(invocationId)];
    const [run, headline] = [call && runOf.get(call.runId), headlines.get(invocationId)];
    // It may have been decided since it was counted.
    if (!call || !run || headline === undefined || !(approval || call.needsPerson)) return [];
    const { runId, tool, effect, status } = call;
    return [
      {
        id: (approval ?? call).id,
        kind: approval ? "approval" : status === "running" ? "question" : "unknown",
        ...(status === "succeeded" && { contradicted: true }),
        runId,
        agent: run.agentName,
        requester: run.requesterEmail,
        endUserId: run.endUserId,
        tool,
        effect,
        headline,
        mine,
        votes: approval ? (approval.votes as VoteRow[]).length : 0,
        quorum: approval ? quorumOf(approval.terms as unknown as Terms[]) : 1,
        needed: approval ? neededForRow(approval, authority) : [],
        createdAt: (approval ?? call).createdAt.toISOString(),
        expiresAt: approval?.expiresAt.toISOString() ?? null,
      },
    ];
  });
}

/** What waits for people: approvals by soonest expiry, after what has no deadline but blocks a run. */
export async function getInbox(
  actor: Actor,
  { agent, limit = DASHBOARD_LIMITS.inboxShown }: Partial<z.output<typeof inboxQuerySchema>> = {},
): Promise<Inbox> {
  const all = await groupWaiting(actor, limit);
  const groups = agent ? all.filter((group) => group.agent === agent) : all;
  return {
    data: await entriesOf(actor.workspaceId, choose(groups, limit)),
    total: countOf(groups),
    mine: countOf(groups.filter(({ mine }) => mine)),
    agents: [...new Set(all.map((group) => group.agent))].toSorted(),
  };
}
