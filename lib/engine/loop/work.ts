import { clock } from "@/lib/base/clock";
import { messageOf } from "@/lib/base/errors";
import { MEMORY_LIMITS } from "@/lib/base/limits/memory";
import { log } from "@/lib/base/log";
import { processWide } from "@/lib/base/process-wide";
import { Room } from "@/lib/base/room";
import { Wakeup } from "@/lib/base/wakeup";
import { MAX_HINT_TEXT_CHARS, publish } from "@/lib/db/live";
import { executeCall } from "@/lib/gate/execute";
import type { PendingQuestion } from "@/lib/gate/gate";
import { recordOutcome, type Report } from "@/lib/gate/outcome";
import { withdrawCalls } from "@/lib/gate/pass";
import { readBlob } from "@/lib/journal/blobs";
import type { PlanHooks, PlanResult } from "@/lib/planners/types";
import { type Call, type FrozenCall, isChange, isFrozen } from "@/lib/state/call";
import { sessionIdsOf } from "@/lib/state/past";
import { latestSwitchIn } from "@/lib/state/run-state";
import type { Committed } from "../commit";
import { recordJudgement } from "../completion/model-judge";
import type { OpenRun } from "../open";
import { storePromptPrefix } from "../prompt-prefix";
import { recordAbort, recordPlan } from "../record-plan";
import { recordAnswer } from "../rule-judge";
import { playScript } from "../scripts/sandbox";
import { recordRound, type Round, scriptOf, scriptsReady } from "../scripts/script-calls";
import { runBuiltin } from "../tools/run-builtin";
import type { UnitOfWork } from "../unit-of-work";
import type { Piggyback, Scheduler } from "../wake";
import type { LoopContext, Next } from "./decide";
import { setAside } from "./result-sizes";

/** A model's answer, with the length of the timeline and the run's model at the time when it was asked for. */
interface Planned {
  plan: PlanResult;
  offer: string;
  after: number;
  model: string | undefined;
  criterion?: string;
  question?: PendingQuestion;
}

/** What has come back and is not yet committed. */
export type WorkResult = { report: Report } | { round: Round } | Planned;

/** An answer can cross a switch of model. It is paid for, but neither its calls nor its failure count. */
function recordPlanned(unit: UnitOfWork, { plan, offer, model }: Planned): void {
  const switched = model !== unit.state.model;
  const intervention = switched ? latestSwitchIn(unit.state) : undefined;
  if (switched && plan.kind === "failed") recordAbort(unit, plan, intervention);
  else recordPlan(unit, plan, offer);
  if (switched) withdrawCalls(unit, "A person switched the run to another model.", intervention);
}

/** Adds results to a commit. One that an earlier commit already holds adds nothing. */
export function recordResults(unit: UnitOfWork, results: readonly WorkResult[]): void {
  for (const result of results) {
    if ("report" in result) recordOutcome(unit, result.report);
    else if ("round" in result) recordRound(unit, result.round);
    else if (result.question) recordAnswer(unit, result.question, result.plan);
    else if (unit.state.timeline.length !== result.after || unit.state.ended) continue;
    else if (result.criterion === undefined) recordPlanned(unit, result);
    else recordJudgement(unit, result.criterion, result.plan);
  }
}

/** The model call and tool calls that one lease holder has under way. They commit nothing: the loop does that. */
export class Work {
  readonly results: WorkResult[] = [];
  /** Whether something outside has changed the run since it was last read. */
  outdated = false;
  /** Until it has been committed. */
  piggyback?: Piggyback;
  readonly scheduler?: Scheduler;
  private readonly stop?: AbortSignal;
  private readonly calls = new Map<string, { change: boolean; abort: AbortController }>();
  private planner?: { model: string | undefined; abort: AbortController };
  private readonly wakeup = new Wakeup();

  constructor({ piggyback, scheduler, stop }: Pick<Work, "piggyback" | "scheduler"> & { stop?: AbortSignal }) {
    this.stop = stop;
    this.piggyback = piggyback;
    this.scheduler = scheduler;
  }

  get context(): Pick<LoopContext, "inHand" | "planning" | "stopping"> {
    return { inHand: new Set(this.calls.keys()), planning: this.planner, stopping: this.stop?.aborted };
  }

  get busy(): boolean {
    return this.calls.size > 0 || this.planner !== undefined;
  }

  markOutdated(): void {
    this.outdated = true;
    this.wakeup.notify();
  }

  /** Waits for a result, a change from outside or the given time. */
  async pause(until: number, seen = 0): Promise<void> {
    if (this.results.length > seen || this.outdated) return;
    this.wakeup.reset();
    await this.wakeup.wait(until - clock.now());
  }

  /** Starts what a commit has just authorized. */
  start({ run, events, decision }: Committed<Next>): void {
    for (const { type, data } of events) {
      const call = type === "call.dispatched" && data.venue.kind === "here" ? run.state.calls.get(data.id) : undefined;
      if (call && isFrozen(call)) void this.execute(run, call);
    }
    for (const script of scriptsReady(run.state)) if (!this.holds(script.id)) void this.play(run, script);
    if (decision.ask) void this.plan(run, decision.ask);
    if (decision.abort) this.abort(decision.abort);
  }

  /** A change is never cut short, since that would only make its outcome unknown. */
  abort(what: NonNullable<Next["abort"]>): void {
    this.planner?.abort.abort();
    if (what === "everything") for (const { change, abort } of this.calls.values()) if (!change) abort.abort();
  }

  private holds(invocationId: string): boolean {
    return (
      this.calls.has(invocationId) ||
      this.results.some((result) => "round" in result && result.round.invocationId === invocationId)
    );
  }

  private async play({ state }: OpenRun, call: Call): Promise<void> {
    const abort = new AbortController();
    this.calls.set(call.id, { change: false, abort });
    const script = scriptOf(state, call);
    const progress = await playScript(script, abort.signal);
    this.calls.delete(call.id);
    this.finish({ round: { ...progress, invocationId: call.id, known: script.results.length } });
  }

  private finish(result: WorkResult): void {
    this.results.push(setAside(result));
    this.wakeup.notify();
  }

  private async execute(run: OpenRun, call: FrozenCall): Promise<void> {
    const abort = new AbortController();
    this.calls.set(call.id, { change: isChange(call), abort });
    const { workspaceId, scope, authority, state } = run;
    let report: Report;
    try {
      const tool = scope.tools.get(call.tool) ?? authority.tools.get(call.tool);
      if (!tool) throw new Error(`${call.tool} was dispatched without being in the authority.`);
      const { sessionId } = state.created;
      report = await executeCall(call, tool, {
        workspaceId,
        sessionId,
        sessionIds: sessionIdsOf(state, run.related),
        signal: abort.signal,
        runBuiltin: () => runBuiltin(run, call),
      });
    } catch (err) {
      log.error({ err, runId: state.id, invocationId: call.id }, "A call broke down inside Reins");
      const text = `Reins could not complete the call: ${messageOf(err)}`;
      report = {
        invocationId: call.id,
        attempt: call.dispatch?.attempt ?? 1,
        status: "unknown",
        text,
        source: { kind: "reins" },
      };
    }
    this.calls.delete(call.id);
    this.finish({ report });
  }

  private async plan(run: OpenRun, { step, offer, criterion, question }: NonNullable<Next["ask"]>): Promise<void> {
    const abort = new AbortController();
    this.planner = { model: run.state.model, abort };
    const after = run.state.timeline.length;
    let result: Omit<Planned, "model">;
    try {
      result = {
        after,
        offer: await storePromptPrefix(run.workspaceId, offer),
        // A judge's words are not the agent's, so they are not streamed.
        plan: await step.perform({
          ...hooksFor(run, abort.signal),
          ...((criterion ?? question) !== undefined && { onDelta: () => undefined }),
        }),
      };
    } catch (err) {
      log.error({ err, runId: run.state.id }, "A step broke down inside Reins");
      const model = run.state.model ?? run.scope.agent.config.model ?? "";
      result = { after, offer: "", plan: { kind: "failed", model, cause: "transient", reason: messageOf(err) } };
    }
    this.planner = undefined;
    this.finish({ ...result, criterion, question, model: run.state.model });
  }
}

const promptFiles = processWide("prompt-files", () => new Room(MEMORY_LIMITS.promptFilesBytes, { oneEach: true }));

function hooksFor({ workspaceId, state, related }: OpenRun, signal: AbortSignal): PlanHooks {
  const step = state.steps + 1;
  const repliesToEndUser = state.endUser !== undefined && state.created.lineage.length === 1;
  let offset = 0;
  return {
    signal,
    onDelta(kind, text) {
      for (let at = 0; at < text.length; at += MAX_HINT_TEXT_CHARS) {
        const piece = text.slice(at, at + MAX_HINT_TEXT_CHARS);
        publish(`run:${state.id}`, { delta: { step, kind, text: piece } });
        if (kind !== "text" || !repliesToEndUser) continue;
        publish(`session:${state.created.sessionId}`, { delta: { runId: state.id, step, offset, text: piece } });
        offset += piece.length;
      }
    },
    roomForFiles: (bytes) => promptFiles.take(workspaceId, bytes, signal),
    async readBlob({ sha256 }) {
      return (await readBlob(workspaceId, sessionIdsOf(state, related), sha256)).data;
    },
  };
}
