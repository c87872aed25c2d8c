import { clock } from "@/lib/base/clock";
import { hashJson } from "@/lib/base/hash";
import { statement } from "@/lib/db/sql";
import { type Call, isFrozen, latestEditOf } from "@/lib/gate/call";
import { findGrant } from "@/lib/gate/grants";
import { parseArguments } from "@/lib/gate/parse-arguments";
import type { Draft } from "@/lib/runs/draft";
import { chainOf } from "@/lib/runs/related";
import type { RunState } from "@/lib/runs/run-state";

const selectSent = statement(`SELECT FROM "SentResult" WHERE "invocationId" = $1`);
const insertSent = statement(
  `INSERT INTO "SentResult" ("invocationId", "workspaceId", "sentAt") VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
);

/** Equal for calls of one tool with the same arguments, however they are spelled. Empty for those that mean nothing. */
export function keyOfCall(tool: string, rawArguments: string): string {
  const parsed = parseArguments(rawArguments);
  return "value" in parsed ? hashJson({ tool, arguments: parsed.value }) : "";
}

/** Whether it has been put before people: for their votes, or to say what became of it. */
export function waitedForPeople(call: Call): boolean {
  const lost = (call.status === "unknown" || call.resolution !== undefined) && call.dispatch?.venue.kind !== "client";
  return call.approval !== undefined || lost;
}

/** A call can be some way from its card: behind its precheck, or behind another change. */
async function willAskPeople(draft: Draft, call: Call): Promise<boolean> {
  if (!isFrozen(call) || call.status !== "pending" || call.judgement?.verdict !== "ask") return false;
  return !(await findGrant(draft, call, call.judgement));
}

/** The session's call that a retry stands for: the last with this key, if it waited and nobody has had its result. */
export async function findJoined(draft: Draft, key: string): Promise<{ state: RunState; call: Call } | undefined> {
  for (const state of chainOf(draft.state, draft.related).toReversed()) {
    const equal = [...state.calls.values()].filter(({ origin }) => origin.kind === "client" && origin.key === key);
    for (const call of equal.toReversed()) {
      if (!waitedForPeople(call) && !(await willAskPeople(draft, call))) continue;
      const released = latestEditOf(call, state.calls).dispatch?.venue.kind === "client";
      const sent = released || (await selectSent([call.id], draft.transaction.current())).length > 0;
      return sent ? undefined : { state, call };
    }
  }
  return undefined;
}

/** Call it just before a call's result leaves for a client that is still there. */
export async function noteSent(workspaceId: string, call: Call): Promise<void> {
  if (waitedForPeople(call)) await insertSent([call.id, workspaceId, clock.date()]);
}
