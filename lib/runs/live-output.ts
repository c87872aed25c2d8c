import { DASHBOARD_LIMITS } from "@/lib/base/limits/dashboard";
import { storable } from "@/lib/base/text";
import { MAX_HINT_TEXT_CHARS, publish } from "@/lib/db/live";
import { statement } from "@/lib/db/sql";

export interface Output {
  invocationId: string;
  text: string;
  /** The number of the runner's latest message that is in it. */
  part: number;
}

const PIECES = new RegExp(`[^]{1,${MAX_HINT_TEXT_CHARS}}`, "gu");

const appendOutput = statement<{ runId: string; parts: number }>(`
  INSERT INTO "LiveOutput" AS kept ("invocationId", "workspaceId", "runId", text, parts)
  SELECT id, "workspaceId", "runId", right($3, $4), 1 FROM "Invocation"
  WHERE id = $1 AND "runnerId" = $2 AND status = 'running'
  ON CONFLICT ("invocationId") DO UPDATE SET text = right(kept.text || excluded.text, $4), parts = kept.parts + 1
  RETURNING "runId", parts`);

const selectOutputs = statement<Output>(`
  SELECT o."invocationId", o.text, o.parts AS part FROM "LiveOutput" o JOIN "Invocation" i ON i.id = o."invocationId"
  WHERE o."workspaceId" = $1 AND o."runId" = $2 AND i.status = 'running'`);

const deleteOutput = statement(`
  DELETE FROM "LiveOutput" o USING "Invocation" i
  WHERE o."invocationId" = $1 AND i.id = $1 AND i."runnerId" = $2 AND i.status <> 'running'`);

/** Keeps masked output and tells those who watch. Ignored unless this runner is running the call. */
export async function addOutput(runnerId: string, invocationId: string, text: string): Promise<void> {
  const [kept] = await appendOutput([invocationId, runnerId, storable(text), DASHBOARD_LIMITS.liveOutputChars]);
  if (!kept) return;
  for (const [piece] of text.matchAll(PIECES))
    publish(`run:${kept.runId}`, { output: { invocationId, text: piece, part: kept.parts } });
}

/** What each running command of a run has printed lately. */
export function outputSoFar(workspaceId: string, runId: string): Promise<Output[]> {
  return selectOutputs([workspaceId, runId]);
}

export async function forgetOutput(runnerId: string, invocationId: string): Promise<void> {
  await deleteOutput([invocationId, runnerId]);
}
