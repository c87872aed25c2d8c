import { statement } from "@/lib/db/sql";
import { isFrozen } from "@/lib/state/call";
import type { Report } from "@/lib/gate/outcome";
import { workPackageOf } from "@/lib/gate/work-package";
import type { JournalHead } from "@/lib/journal/events/run";
import { runningStages } from "@/lib/state/stages";
import { findAgent, newRun } from "../create";
import type { UnitOfWork } from "../unit-of-work";
import { loadHeads } from "../load";
import type { OpenRun } from "../open";
import { changesInWords } from "@/lib/state/changes-in-words";
import { type Related, relatedRun, treeOf } from "@/lib/state/related";
import { callsOf } from "@/lib/state/history";
import { agentOf, callsById, lastTurnOf, type RunState, textOfTurn } from "@/lib/state/run-state";

/** Creates, in the same commit as their intents, the children that a decision delegates to. */
export function startChildren(unit: UnitOfWork): void {
  const { state, authority, scope } = unit;
  for (const { type, data, seq } of unit.events) {
    if (type !== "call.dispatched" || data.venue.kind !== "child") continue;
    const call = state.calls.get(data.id);
    const work = call && isFrozen(call) ? workPackageOf(call, scope) : undefined;
    const agent = work && "agent" in work ? findAgent(authority, work.agent) : undefined;
    if (!agent || !work || "fault" in work) throw new Error(`${data.id} was dispatched to no agent.`);
    const { sessionId, requester, lineage, partOf } = state.created;
    unit.newRuns.push(
      newRun(agent, {
        id: data.venue.runId,
        sessionId,
        requester,
        steerers: state.requesters,
        origin: { kind: "parent", head: { runId: state.id, seq }, invocationId: data.id },
        under: { ancestors: lineage, tools: work.tools, usd: work.usd },
        partOf,
        input: work.input,
        criteria: work.criteria,
      }),
    );
  }
}

function openDelegations(state: RunState): { invocationId: string; runId: string }[] {
  return callsById(state, state.open).flatMap(({ id, dispatch }) =>
    dispatch?.venue.kind === "child" ? [{ invocationId: id, runId: dispatch.venue.runId }] : [],
  );
}

/** A workflow's are its stages. */
export function unfinishedChildren(state: RunState): { runId: string }[] {
  return [...openDelegations(state), ...runningStages(state)];
}

const selectEnded = statement<JournalHead>(
  `SELECT id AS "runId", seq FROM "Run" WHERE id = ANY ($1) AND "endedAt" IS NOT NULL`,
);

/** Those of these runs that have ended. Their journals are added to the run's related ones. */
export async function loadEndedRuns(
  { workspaceId, related }: OpenRun,
  runs: readonly { runId: string }[],
): Promise<JournalHead[]> {
  if (runs.length === 0) return [];
  const ended = await selectEnded([runs.map(({ runId }) => runId)]);
  await loadHeads(workspaceId, ended, related);
  return ended;
}

export async function reportsOfChildren(run: OpenRun): Promise<Report[]> {
  const { state, related } = run;
  const children = openDelegations(state);
  const ended = await loadEndedRuns(run, children);
  return children.flatMap(({ invocationId, runId }) => {
    const head = ended.find((other) => other.runId === runId);
    if (!head) return [];
    const child = relatedRun(related, head);
    const status = child.ended?.stopReason === "done" ? "succeeded" : "failed";
    return [
      {
        invocationId,
        attempt: 1,
        status,
        text: reportOf(child, related),
        source: { kind: "child", runId },
        child: { ...head, costUsd: child.costUsd, ...(child.unpriced && { unpriced: true }) },
      },
    ];
  });
}

const STANDING = {
  verified: "Its criteria were checked against evidence, and are met.",
  unverified: "Its criteria are not met.",
  none: "Nothing it says has been checked.",
} as const;

/** A parent that heard only that it stopped would hand the same work out again. */
function workSoFar(child: RunState, related: Related): string {
  const changes = changesInWords(callsOf(treeOf(child, related)));
  const said = child.timeline.map((entry) => (entry.kind === "turn" ? textOfTurn(entry).trim() : "")).findLast(Boolean);
  return [
    changes ? `These changes of its are not undone, so do not repeat them:\n${changes}` : "It changed nothing.",
    ...(said ? [`The last that it said, which nobody has checked:\n${said}`] : []),
  ].join("\n\n");
}

function reportOf(child: RunState, related: Related): string {
  const { name } = agentOf(child);
  const { ended } = child;
  const turn = lastTurnOf(child);
  if (ended?.stopReason !== "done") {
    const stop = `The agent ${name} stopped before it was done (${ended?.stopReason}). ${ended?.reason ?? ""}`;
    return `${stop.trim()}\n\n${workSoFar(child, related)}`;
  }
  return `The agent ${name} says it is done. ${ended.reason ?? STANDING[ended.verification]} Its report:\n\n${turn ? textOfTurn(turn) : ""}`;
}
