import { statement } from "@/lib/db/sql";
import type { JournalHead } from "@/lib/journal/events/run";
import { originRules } from "@/lib/state/origins";
import { PAST, type Past } from "@/lib/state/past";
import { recordingOf } from "@/lib/state/related";
import { agentOf, type RunState } from "@/lib/state/run-state";
import { loadHeads } from "../load";
import type { OpenRun } from "../open";

/** Whether a run that has not started may do so, and what it then continues. */
export type SessionTurn = { now: false } | { now: true; follows?: JournalHead; model?: string };

// A run that was cancelled while it queued has no part in the conversation.
const PREVIOUS = `FROM "Run" r WHERE "sessionId" = $1 AND position < $2
  AND (SELECT true FROM "Event" WHERE "journalId" = r.id AND type = 'run.started' ORDER BY seq LIMIT 1)
  ORDER BY position DESC LIMIT 1`;

const selectPrevious = statement<JournalHead>(`SELECT id AS "runId", seq ${PREVIOUS}`);

// All runs before one that has started have ended. The lock waits for a run that is just ending, whose commit may not
// have seen this one and so would not wake it.
const selectUnfinished = statement(`
  SELECT FROM "Run" WHERE "sessionId" = $1 AND position < $2 AND "endedAt" IS NULL
    AND position >= coalesce((SELECT position ${PREVIOUS}), 0) FOR SHARE`);

/** A switch of model lasts for the conversation, until the agent is published again. */
function inheritedModel(state: RunState, { last }: Past): string | undefined {
  const sameVersion = last?.versionId === agentOf(state).versionId;
  return sameVersion && !originRules(state).rehearsal ? last?.model : undefined;
}

export async function sessionTurnOf(
  { workspaceId, state, related }: OpenRun,
  position: number | null,
): Promise<SessionTurn> {
  const { sessionId, origin } = state.created;
  let follows = origin.kind === "fork" ? origin.head : recordingOf(state, related)?.started?.follows;
  if (position !== null && position > 1) {
    if ((await selectUnfinished([sessionId, position])).length > 0) return { now: false };
    [follows] = await selectPrevious([sessionId, position]);
  }
  if (!follows) return { now: true };
  // A workflow's retry goes on with the stages of the run before it.
  if (state.created.workflow) await loadHeads(workspaceId, [follows], related);
  return { now: true, follows, model: inheritedModel(state, await related.loadDigest(PAST, follows)) };
}
