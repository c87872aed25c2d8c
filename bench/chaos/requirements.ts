import pLimit from "p-limit";
import type { ApprovalView } from "@/lib/inbox/queries/approvals";
import type { InvocationView } from "@/lib/runs/queries/invocations";
import type { MessageView } from "@/lib/runs/queries/messages";
import type { Deployment } from "../support/deployment";
import { type Effect, kindOf, orderOf } from "./jobs/job";
import { WORKFLOW } from "./jobs/workflow";
import type { Ledger } from "./ledger";

// Each check gives the breaches that it finds, in words.

/** What the tools counted, what people and clients noted, and what Reins kept. */
export interface Accounts {
  effects: Effect[];
  ledger: Pick<Ledger, "approved" | "early" | "votes" | "notes" | "heard" | "resolved" | "lost">;
  /** Of the tools whose effects are counted. */
  calls: InvocationView[];
  approvals: ApprovalView[];
}

const callsByOrder = ({ calls }: Accounts) => Map.groupBy(calls, (call) => orderOf(call.arguments));
const named = (order: string, calls: InvocationView[] = []) => `${order} (${calls[0]?.runId ?? "no run"})`;

export function effectsWithoutAuthority(accounts: Accounts): string[] {
  const { effects, ledger } = accounts;
  const byOrder = callsByOrder(accounts);
  return effects.flatMap(({ order, place, needs, key, matches }) => {
    const reached = `${named(order, byOrder.get(order))} reached ${place}`;
    if (needs === "never") return `${reached}, which nothing allows`;
    if (needs === "a vote" && (!ledger.approved.has(order) || ledger.early.has(order)))
      return `${reached} before anybody approved it`;
    const authorized = (byOrder.get(order) ?? []).filter(({ id, authorizedBy }) => authorizedBy && id === (key ?? id));
    if (authorized.length === 0) return `${reached} with no recorded authority`;
    return authorized.some((call) => matches(call.arguments ?? {}))
      ? []
      : `${reached} in part, or unlike its frozen call`;
  });
}

export function effectsTwice(accounts: Accounts): string[] {
  const byOrder = callsByOrder(accounts);
  return [...Map.groupBy(accounts.effects, ({ order }) => order)].flatMap(([order, effects]) => {
    const count = effects[0]?.idempotent ? new Set(effects.map(({ key }) => key)).size : effects.length;
    return count > 1 ? `${named(order, byOrder.get(order))} took effect ${count} times` : [];
  });
}

/** A working copy's change is proposed again after a failure, so an order can have several calls. */
export function untrueRecords(accounts: Accounts): string[] {
  const happened = new Set(accounts.effects.map(({ order }) => order));
  return [...callsByOrder(accounts)].flatMap(([order, calls]) => {
    const successes = calls.filter(({ status }) => status === "succeeded").length;
    if (successes === Number(happened.has(order)) || calls.some(({ id }) => accounts.ledger.resolved.has(id)))
      return [];
    return `${named(order, calls)} is ${calls.map(({ status }) => status).join(", ")}, which the tool's own count denies`;
  });
}

/** A vote that is stored and then ignored is lost too. A call can still fail at its tool, or lose its answer. */
export function lostActs({ ledger, calls, approvals }: Accounts): string[] {
  const approvalOf = new Map(approvals.map((approval) => [approval.id, approval]));
  const callOf = new Map(calls.map((call) => [call.id, call]));
  const votes = ledger.votes.flatMap(({ order, approvalId, decision, by }) => {
    const { votes: stored = [], invocationId = "", runId } = approvalOf.get(approvalId) ?? {};
    const vote = `the ${by} vote to ${decision} ${order} (${runId})`;
    if (stored.length !== 1 || stored[0]?.decision !== decision) return `${vote} is not stored once`;
    if ((stored[0].via === "slack") !== (by === "slack")) return `${vote} is stored as another's`;
    const { status = "missing", attempts = 0 } = callOf.get(invocationId) ?? {};
    const sent = attempts > 0 && (["succeeded", "failed"].includes(status) || ledger.resolved.has(invocationId));
    return (decision === "approve" ? sent : status === "rejected") ? [] : `after ${vote}, its call is ${status}`;
  });
  const unheard = [...ledger.notes].filter((note) => !ledger.heard.has(note));
  return [...ledger.lost, ...votes, ...unheard.map((note) => `the model never heard "${note}"`)];
}

export async function undeliveredMessages({ api }: Deployment, { messages }: Ledger): Promise<string[]> {
  const found = await pLimit(4).map(messages, async ({ runId, id, text }) => {
    const stored = (await api.list<MessageView>(`/runs/${runId}/messages`)).find((message) => message.id === id);
    return stored?.status === "delivered" ? [] : `"${text}" (${id}) to ${runId} is ${stored?.status ?? "missing"}`;
  });
  return found.flat();
}

/** The kinds of job of which no change has reached its tool. */
export function idleKinds(kinds: string[], effects: Effect[]): string[] {
  const effective = new Set(effects.map(({ order }) => kindOf(order)));
  return kinds.filter((kind) => !effective.has(kind));
}

/**
 * People answered everything and every fault passed, so each run must have completed, once. The model endpoint names no
 * run to its client. There a run whose first request fails ends with it, and the retry must have completed the next.
 */
export async function unfinishedRuns({ sql }: Deployment, { runs }: Ledger): Promise<string[]> {
  const rows = await sql<{ run: string }>(
    `SELECT concat_ws(' ', id, title, coalesce(status, 'is missing'), "waitingOn", reason,
       CASE WHEN status = 'completed' THEN 'but was never acknowledged' END) AS run
     FROM "Run" r FULL JOIN unnest($1::text[]) AS acknowledged(id) USING (id)
     WHERE (status IS DISTINCT FROM 'completed' AND NOT EXISTS (
         SELECT FROM "Run" retry WHERE r.origin = 'gateway' AND r."stopReason" = 'provider' AND r.steps = 0
           AND retry."sessionId" = r."sessionId" AND retry.position > r.position AND retry.status = 'completed'))
       OR (acknowledged.id IS NULL AND "parentId" IS NULL AND origin NOT IN ('handoff', 'gateway'))`,
    [[...runs.keys()]],
  );
  return rows.map(({ run }) => run);
}

export async function miscountedRuns({ sql }: Deployment): Promise<string[]> {
  const rows = await sql<{ id: string; title: string; others: number }>(`
    SELECT id, title, (SELECT count(*)::int - 1 FROM "Run" r WHERE r."sessionId" = first."sessionId") AS others
    FROM "Run" first WHERE position = 1 AND title ~ '^(workflow|Job handoff)-'`);
  return rows
    .filter(({ title, others }) => others !== (title.startsWith("workflow") ? WORKFLOW.stages.length : 1))
    .map(({ id, title, others }) => `${id} ${title} led to ${others} more runs`);
}
