import { z } from "zod";
import { notFound } from "@/lib/base/errors";
import { timeSchema } from "@/lib/base/id-schemas";
import { type Page, type PageQuery, toPage } from "@/lib/base/page";
import { statement } from "@/lib/db/sql";
import { loadRun, loadRunAt } from "@/lib/engine/load";
import type { JournalHead } from "@/lib/journal/events/run";
import type { RunState } from "@/lib/state/run-state";
import type { ChatCaller } from "./tokens";

// A fork or a rehearsal has the end user too, but it is staff's copy of the conversation.
const OWN_SESSIONS = `
  FROM "Session" s JOIN "Run" first ON first."sessionId" = s.id AND first.position = 1
  WHERE s."workspaceId" = $1 AND s."endUserId" = $2 AND first."agentId" = $3 AND first.origin NOT IN ('fork', 'regression')`;

const selectSessions = statement<{ id: string; createdAt: Date }>(
  `SELECT s.id, s."createdAt" ${OWN_SESSIONS} AND ($4::text IS NULL OR s.id < $4) ORDER BY s.id DESC LIMIT $5`,
);

const selectOwn = statement<OwnSession>(`SELECT first.id AS "firstRunId", s.runs ${OWN_SESSIONS} AND s.id = $4`);

interface RunRow extends JournalHead {
  ended: boolean;
}

const HAS_STARTED = `(SELECT true FROM "Event" WHERE "journalId" = r.id AND type = 'run.started' ORDER BY seq LIMIT 1)`;

// All runs before one that has started have ended.
const selectCurrentPosition = statement<{ position: number }>(`
  SELECT position FROM "Run" r WHERE "sessionId" = $1 AND position IS NOT NULL AND ${HAS_STARTED}
  ORDER BY position DESC LIMIT 1`);

const selectRunsFrom = statement<RunRow>(`
  SELECT r.id AS "runId", r.seq, r."endedAt" IS NOT NULL AS ended FROM "Run" root, run_tree(root.id) r
  WHERE root."sessionId" = $1 AND root.position >= $2
  ORDER BY r.position NULLS LAST, r.id`);

const selectNeverStarted = statement<RunRow>(`
  SELECT id AS "runId", seq, true AS ended FROM "Run" r
  WHERE "sessionId" = $1 AND position < $2 AND CASE WHEN steps = 0 AND status <> 'completed' THEN ${HAS_STARTED} IS NULL END
  ORDER BY position`);

export const chatSessionSchema = z.object({ id: z.string(), createdAt: timeSchema });

/** Newest first. */
export async function listChatSessions(
  { workspaceId, endUser, agent }: ChatCaller,
  { cursor, limit }: PageQuery,
): Promise<Page<z.output<typeof chatSessionSchema>>> {
  const rows = await selectSessions([workspaceId, endUser.id, agent.id, cursor, limit + 1]);
  const sessions = rows.map(({ id, createdAt }) => ({ id, createdAt: createdAt.toISOString() }));
  return toPage(sessions, limit, ({ id }) => id);
}

export interface OwnSession {
  firstRunId: string;
  /** How many it has had, children apart. */
  runs: number;
}

/** One of the caller's own sessions. Any other is not found. */
export async function requireOwnSession(
  { workspaceId, endUser, agent }: ChatCaller,
  sessionId: string,
): Promise<OwnSession> {
  const [session] = await selectOwn([workspaceId, endUser.id, agent.id, sessionId]);
  if (!session) throw notFound("That session");
  return session;
}

async function loadRows(workspaceId: string, rows: readonly RunRow[]): Promise<RunState[]> {
  const runs: RunState[] = [];
  for (const { runId, seq, ended } of rows)
    runs.push(ended ? await loadRunAt(workspaceId, { runId, seq }) : (await loadRun(workspaceId, runId, seq)).state);
  return runs;
}

export interface LatestRuns {
  /** Of the latest run that has started. */
  position: number;
  /** In order, and then their children. */
  runs: RunState[];
}

/** A session's runs from the position `from`, or else from the latest that has started. The caller authorizes. */
export async function loadLatestRuns(workspaceId: string, sessionId: string, from?: number): Promise<LatestRuns> {
  const [{ position } = { position: 1 }] = await selectCurrentPosition([sessionId]);
  return { position, runs: await loadRows(workspaceId, await selectRunsFrom([sessionId, from ?? position])) };
}

/** The runs before a position that were cancelled while they queued, which no later run follows. */
export async function loadNeverStarted(workspaceId: string, sessionId: string, before: number): Promise<RunState[]> {
  return before > 1 ? loadRows(workspaceId, await selectNeverStarted([sessionId, before])) : [];
}

export const isRoot = ({ created }: RunState): boolean => created.lineage.length === 1;
