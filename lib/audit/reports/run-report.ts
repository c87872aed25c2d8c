import { type Actor, requirePermission } from "@/lib/access/actor";
import { AUDIT_LIMITS } from "@/lib/base/limits/audit";
import { FIELD_LIMITS } from "@/lib/base/limits/fields";
import { type Page, sizeOf, toPage } from "@/lib/base/page";
import { storable } from "@/lib/base/text";
import { db } from "@/lib/db/client";
import type { Call } from "@/lib/state/call";
import { loadRelated } from "@/lib/engine/related-runs";
import { loadRun } from "@/lib/engine/load";
import { type PromptPrefix, readPromptPrefix } from "@/lib/engine/prompt-prefix";
import { seqOfCursor } from "@/lib/base/id-schemas";
import { type RunView, runView } from "@/lib/runs/queries/run";
import { digestThrough } from "@/lib/state/digest";
import type { RunState } from "@/lib/state/run-state";
import { labelsOf, RUN_IDS } from "@/lib/state/past";
import { type ErasedRun, readErasedRun } from "./erased-run";
import { listReviews, type ReviewView } from "./reviews";

export interface RunContent {
  state: RunState;
  calls: Page<Call>;
  /** Each different set of instructions and tools, with the step that first had it. */
  offers: (PromptPrefix & { hash: string; step: number })[];
  /** The runs whose conversation or evidence it continues, oldest first. */
  earlier: string[];
  labels: string[];
}

export interface RunReport {
  run: RunView;
  reviews: ReviewView[];
  /** Absent once the session is erased. Then only `erased` is left. */
  content?: RunContent;
  erased?: ErasedRun;
}

async function contentOf(workspaceId: string, runId: string, cursor?: string): Promise<RunContent> {
  const { state } = await loadRun(workspaceId, runId);
  const related = await loadRelated(workspaceId, state);
  const offers = new Map<string, RunContent["offers"][number]>();
  for (const [index, { offer: hash }] of state.timeline.filter((entry) => entry.kind === "turn").entries()) {
    if (!offers.has(hash)) offers.set(hash, { ...(await readPromptPrefix(workspaceId, hash)), hash, step: index + 1 });
  }
  const calls = [...state.calls.values()].filter(({ seq }) => seq > seqOfCursor(cursor));
  return {
    state,
    // A report quotes only the start of a result.
    calls: toPage(
      calls,
      AUDIT_LIMITS.callsPerReport,
      ({ seq }) => String(seq),
      ({ frozen, preview }) => sizeOf([frozen, preview]),
    ),
    offers: [...offers.values()],
    earlier: (await related.read(() => digestThrough(RUN_IDS, state, related))).slice(0, -1),
    labels: labelsOf(state, related),
  };
}

/** What a run's report is made from. Every fact comes from its journal. */
export async function getRunReport(actor: Actor, { id, cursor }: { id: string; cursor?: string }): Promise<RunReport> {
  requirePermission(actor, "read");
  const { workspaceId } = actor;
  const run = await runView(workspaceId, storable(id));
  const { data: reviews } = await listReviews(actor, { runId: run.id, limit: FIELD_LIMITS.pageItems });
  const session = await db().session.findFirst({ where: { workspaceId, id: run.sessionId } });
  return session?.erasedAt
    ? { run, reviews, erased: await readErasedRun(workspaceId, run, cursor && storable(cursor)) }
    : { run, reviews, content: await contentOf(workspaceId, run.id, cursor) };
}
