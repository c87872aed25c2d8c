import type pg from "pg";
import { processWide } from "@/lib/base/process-wide";
import { lockRefusal } from "@/lib/db/busy";
import { keepTrying } from "@/lib/db/lock-queue";
import { type SqlConnection, statement } from "@/lib/db/sql";
import { untilUnchanging } from "./workspace-locks";

/** Appends of different runs that share one commit. */
const APPENDS_PER_COMMIT = 8;

/** The same, of those that take turns on the workspace's counters. */
const APPENDS_PER_TURN = 16;

/** An append that is larger commits alone. */
const GROUPED_APPEND_CHARS = 100_000;

export type AppendResult = "ok" | "conflict" | "lease" | "authority" | "doubt";

/** The arguments of `append_to_run`. */
export interface Append {
  workspaceId: string;
  runId: string;
  seq: number;
  leaseEpoch: number | undefined;
  authorityVersion: number;
  changeJson: string;
  /** Whether it takes the lock on the workspace's counters, which lasts until its commit. */
  locksCounters: boolean;
}

/** `changing`: the workspace's configuration is being changed, so nothing was done. */
type Answer = AppendResult | "changing";

type Waiting = { append: Append } & PromiseWithResolvers<AppendResult>;

const appendOne = statement<{ result: Answer }>("SELECT append_to_run($1, $2, $3, $4, $5, $6) AS result");
const appendMany = statement<{ result: Answer }>("SELECT append_to_runs($1, $2) AS result");

const gathering = processWide("appends", () => new Map<string, Waiting[]>());

const inLine = processWide("appendsInLine", () => new Map<string, Waiting[]>());

async function sendOnce(append: Append, connection?: SqlConnection): Promise<Answer> {
  const { workspaceId, runId, seq, leaseEpoch, authorityVersion, changeJson } = append;
  const [row] = await appendOne([workspaceId, runId, seq, leaseEpoch, authorityVersion, changeJson], connection);
  return row?.result ?? "conflict";
}

function sendAfterChange(append: Append): Promise<AppendResult> {
  return keepTrying(async () => {
    await untilUnchanging(append.workspaceId);
    const answer = await sendOnce(append);
    return answer === "changing" ? undefined : answer;
  });
}

/** In a transaction it throws a lock refusal instead of waiting for a change, so that the connection is given up. */
export async function sendAlone(append: Append, connection?: SqlConnection): Promise<AppendResult> {
  const answer = await sendOnce(append, connection);
  if (answer !== "changing") return answer;
  if (connection) throw lockRefusal();
  return sendAfterChange(append);
}

function jsonOf({ append: { runId, seq, leaseEpoch, authorityVersion, changeJson } }: Waiting): string {
  return `[${JSON.stringify(runId)},${seq},${leaseEpoch ?? null},${authorityVersion},${changeJson}]`;
}

/** The server's refusal shows that nothing was committed. A connection that is lost or shut down shows nothing. */
function wasRolledBack(error: unknown): boolean {
  const { severity, code = "" } = error as pg.DatabaseError;
  return severity !== undefined && !/^(08|57P|58|XX)/.test(code);
}

async function sendGroup(workspaceId: string, group: Waiting[]): Promise<void> {
  if (gathering.get(workspaceId) !== group) return;
  gathering.delete(workspaceId);
  if (group.length > 1) {
    try {
      const rows = await appendMany([workspaceId, `[${group.map(jsonOf).join(",")}]`]);
      return group.forEach(({ append, resolve }, i) => {
        const answer = rows[i]?.result ?? "conflict";
        resolve(answer === "changing" ? sendAfterChange(append) : answer);
      });
    } catch (error) {
      if (!wasRolledBack(error)) return group.forEach(({ reject }) => reject(error));
    }
  }
  for (const { append, resolve } of group) resolve(sendAlone(append));
}

/** One that has no room, or meets a lock, fails its whole group. The halves are then sent apart. */
async function sendTurn(workspaceId: string, group: Waiting[]): Promise<void> {
  try {
    const rows = await appendMany([workspaceId, `[${group.map(jsonOf).join(",")}]`]);
    group.forEach(({ resolve, reject }, i) => {
      const answer = rows[i]?.result ?? "conflict";
      if (answer === "changing") reject(lockRefusal());
      else resolve(answer);
    });
  } catch (error) {
    if (group.length === 1 || !wasRolledBack(error)) return group.forEach(({ reject }) => reject(error));
    await sendTurn(workspaceId, group.slice(0, group.length >> 1));
    await sendTurn(workspaceId, group.slice(group.length >> 1));
  }
}

async function sendLine(workspaceId: string, line: Waiting[]): Promise<void> {
  while (line.length > 0) {
    const large = line.findIndex(({ append }) => append.changeJson.length > GROUPED_APPEND_CHARS);
    await sendTurn(workspaceId, line.splice(0, Math.min(APPENDS_PER_TURN, large < 0 ? Infinity : large || 1)));
  }
  inLine.delete(workspaceId);
}

/** Appends that would only wait for each other in the database wait here instead, and then share a commit. */
function sendInLine(append: Append): Promise<AppendResult> {
  const { workspaceId } = append;
  const waiting = { append, ...Promise.withResolvers<AppendResult>() };
  const line = inLine.get(workspaceId) ?? [];
  if (!inLine.has(workspaceId)) setImmediate(() => void sendLine(workspaceId, line));
  inLine.set(workspaceId, line);
  line.push(waiting);
  return waiting.promise;
}

/**
 * A workspace's appends from one turn of the event loop share a statement and its commit. Each keeps its own result,
 * and none waits for company, so this changes nothing for an idle process and spares a busy one.
 */
export function sendTogether(append: Append): Promise<AppendResult> {
  const { workspaceId, changeJson } = append;
  if (append.locksCounters) return sendInLine(append);
  if (changeJson.length > GROUPED_APPEND_CHARS) return sendAlone(append);
  const group = gathering.get(workspaceId) ?? [];
  const waiting = { append, ...Promise.withResolvers<AppendResult>() };
  gathering.set(workspaceId, group);
  group.push(waiting);
  if (group.length === 1) setImmediate(() => void sendGroup(workspaceId, group));
  if (group.length === APPENDS_PER_COMMIT) void sendGroup(workspaceId, group);
  return waiting.promise;
}
