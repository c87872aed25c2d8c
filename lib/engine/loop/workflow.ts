import { agentVersion } from "@/lib/authority/authority";
import { newId } from "@/lib/base/ids";
import { type Json, jsonOrText } from "@/lib/base/json";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { pauseOf } from "@/lib/gate/dispatch";
import type { Blocker } from "@/lib/gate/gate";
import type { Verification } from "@/lib/journal/events/run";
import type { Stage, StageOutcome } from "@/lib/journal/events/stages";
import { asCondition } from "@/lib/policy/cel/run";
import { evaluate } from "@/lib/policy/expression";
import { changesInWords } from "@/lib/state/changes-in-words";
import { attemptsAt, relatedRun, treeOf } from "@/lib/state/related";
import { agentOf, lastTurnOf, type RunState, statusOf, textOfTurn } from "@/lib/state/run-state";
import { endedStageHeads, runningStages, stagesBefore } from "@/lib/state/stages";
import { callsOf } from "@/lib/state/history";
import { findAgent, newRun } from "../create";
import type { OpenRun } from "../open";
import type { UnitOfWork } from "../unit-of-work";
import { loadEndedRuns } from "./delegation";

/** What a workflow's run must read before it decides. */
export interface StageNews {
  /** The runs of stages that it still takes to be under way. */
  ended: RunState[];
  /** Ids of the agent versions, among its stages' runs, that answer in JSON. */
  structured: ReadonlySet<string>;
}

export async function readStageNews(run: OpenRun): Promise<StageNews | undefined> {
  const { state, related } = run;
  if (!state.created.workflow) return undefined;
  const ended = await loadEndedRuns(run, runningStages(state));
  const versions = await Promise.all([...related.values()].map((other) => agentVersion(agentOf(other).versionId)));
  const structured = new Set(versions.filter(({ config }) => config.output).map(({ versionId }) => versionId));
  return { ended: ended.map((head) => relatedRun(related, head)), structured };
}

function answerOf(run: RunState): string {
  const turn = lastTurnOf(run);
  return turn ? textOfTurn(turn) : "";
}

function completedRun({ state, related }: UnitOfWork, id: string): RunState | undefined {
  const stage = state.stages?.get(id);
  return stage?.status === "completed" && stage.run ? relatedRun(related, stage.run) : undefined;
}

function recordEnds(unit: UnitOfWork, ended: readonly RunState[]): void {
  for (const { id, runId } of runningStages(unit.state)) {
    const run = ended.find((other) => other.id === runId);
    if (!run) continue;
    unit.add("stage.ended", {
      id,
      status: statusOf(run) as StageOutcome,
      reason: run.ended?.reason,
      run: { runId, seq: run.seq, costUsd: run.costUsd, ...(run.unpriced && { unpriced: true }) },
    });
  }
}

/** The input of a stage whose turn has come, or how it ends without a run. */
function inputOf(
  { input, when }: Stage,
  variables: { input: string; stages: Json },
): string | { status: "failed" | "skipped"; reason?: string } {
  const wanted = asCondition(evaluate(when ?? "true", variables));
  if (!wanted.ok) return { status: "failed", reason: `Its condition cannot be computed: ${wanted.error}` };
  if (!wanted.value) return { status: "skipped" };
  const result = evaluate(input, variables);
  if (!result.ok) return { status: "failed", reason: `Its input cannot be computed: ${result.error}` };
  const text = typeof result.value === "string" ? result.value : JSON.stringify(result.value);
  if (text.trim() === "") return { status: "failed", reason: "Its input is empty." };
  if (text.length <= RUN_LIMITS.inputChars) return text;
  return { status: "failed", reason: `Its input is longer than ${RUN_LIMITS.inputChars} characters.` };
}

/** A stage that is tried again must not do again what its earlier runs did. */
function tellOf({ related }: UnitOfWork, attempts: readonly RunState[]): string | undefined {
  const changes = changesInWords(callsOf(attempts.flatMap((run) => treeOf(run, related))));
  if (!changes) return undefined;
  return `An earlier attempt at this task stopped before it was done. These changes of its are not undone, so do not repeat them:\n${changes}`;
}

function startStage(unit: UnitOfWork, stages: readonly Stage[], stage: Stage, { structured }: StageNews): void {
  const { state, related, authority } = unit;
  const { id } = stage;
  const attempts = attemptsAt(id, state, related);
  const done = attempts.find((run) => statusOf(run) === "completed");
  if (done)
    return unit.add("stage.ended", {
      id,
      status: "completed",
      kept: true,
      run: { runId: done.id, seq: done.seq, costUsd: 0 },
    });

  const before = [...stagesBefore(stages, id)].flatMap((other) => {
    const run = completedRun(unit, other);
    return run ? [[other, run] as const] : [];
  });
  const results = before.map(([other, run]): [string, Json] => {
    const output = structured.has(agentOf(run).versionId) ? jsonOrText(answerOf(run)) : answerOf(run);
    return [other, { output, verification: run.ended?.verification ?? "none" }];
  });
  const input = inputOf(stage, { input: state.created.input, stages: Object.fromEntries(results) });
  if (typeof input !== "string") return unit.add("stage.ended", { id, ...input });
  const agent = findAgent(authority, stage.agent);
  if (!agent || authority.agents.get(agent.id)?.archived || !(agent.config.model ?? agent.config.playbook))
    return unit.add("stage.ended", { id, status: "failed", reason: `The agent ${stage.agent} can no longer run.` });

  const runId = newId("run");
  unit.add("stage.started", { id, runId });
  const steering = [state, ...before.map(([, run]) => run), ...attempts];
  unit.newRuns.push(
    newRun(agent, {
      id: runId,
      sessionId: state.created.sessionId,
      requester: state.created.requester,
      steerers: [...new Set(steering.flatMap(({ requesters }) => requesters))],
      origin: { kind: "stage", head: { runId: state.id, seq: state.seq }, stage: id, told: tellOf(unit, attempts) },
      partOf: { runId: state.id, name: agentOf(state).name, usd: state.created.workflow?.usd },
      input,
    }),
  );
}

function failureOf({ stages }: RunState): string | undefined {
  const stage = stages?.values().find(({ status }) => status === "failed" || status === "cancelled");
  if (!stage) return undefined;
  return `The stage ${stage.id} ${stage.status === "failed" ? "failed" : "was cancelled"}. ${stage.reason ?? ""}`.trim();
}

function nextStage(state: RunState, stages: readonly Stage[]): Stage | undefined {
  if (failureOf(state) || runningStages(state).length >= RUN_LIMITS.parallelChildren) return undefined;
  const hasEnded = (id: string): boolean => (state.stages?.get(id)?.status ?? "running") !== "running";
  return stages.find(({ id, after }) => !state.stages?.has(id) && after.every(hasEnded));
}

function verificationOf({ state, related }: UnitOfWork): Verification {
  const each = endedStageHeads(state).map((head) => relatedRun(related, head).ended?.verification);
  if (each.includes("unverified")) return "unverified";
  return each.length > 0 && each.every((it) => it === "verified") ? "verified" : "none";
}

/**
 * Takes a workflow's run as far as it can go, and says what holds it unless it has ended. After a failure, the stages
 * under way are left to finish, so that a retry finds as little as possible half done.
 */
export function advanceWorkflow(unit: UnitOfWork, stages: readonly Stage[], news: StageNews): Blocker | undefined {
  const { state } = unit;
  recordEnds(unit, news.ended);
  const pause = state.cancelling ? undefined : pauseOf(unit);
  if (pause) return pause;
  if (!state.cancelling)
    for (let stage = nextStage(state, stages); stage; stage = nextStage(state, stages))
      startStage(unit, stages, stage, news);

  const [running, failure] = [runningStages(state).map(({ id }) => id), failureOf(state)];
  if (running.length > 0) return { on: "child", reason: `${failure ?? ""} Under way: ${running.join(", ")}.`.trim() };
  if (state.cancelling) {
    unit.add("run.ended", { stopReason: "cancelled", verification: "none", reason: state.cancelling.reason });
  } else if (failure) {
    unit.add("run.ended", { stopReason: "errors", verification: "none", reason: failure });
  } else {
    const last = stages.map(({ id }) => completedRun(unit, id)).findLast(Boolean);
    unit.add("run.ended", { stopReason: "done", verification: verificationOf(unit), output: last && answerOf(last) });
  }
  return undefined;
}
