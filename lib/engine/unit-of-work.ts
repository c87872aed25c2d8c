import type { BudgetScope } from "@/lib/budgets/scope";
import type { SharedBudget } from "@/lib/budgets/use";
import type { Authority } from "@/lib/catalog/authority-types";
import type { Gate, Blocker, LimitNeed } from "@/lib/gate/gate";
import type { AgentScope } from "@/lib/gate/scope";
import type { WorkspaceChange } from "@/lib/journal/change-workspace";
import type { RunEvent, RunEventData, RunEventType } from "@/lib/journal/events";
import type { CallOrigin } from "@/lib/journal/events/calls";
import type { Steerer } from "@/lib/journal/events/people";
import type { Subject } from "@/lib/policy/types";
import type { FrozenCall } from "@/lib/state/call";
import { applyEvent, copyOf } from "@/lib/state/fold";
import { recordingOf, type Related } from "@/lib/state/related";
import type { RunState } from "@/lib/state/run-state";
import { steerersOf } from "@/lib/state/steerers";
import { subjectOf } from "@/lib/state/subject";
import type { NewRun } from "./create";
import { maskPayload } from "./mask-payload";
import type { OpenRun } from "./open";
import type { RunSize } from "./run-size";

/** One commit in the making: the events added so far, and the run as they would leave it. */
export class UnitOfWork implements Gate {
  readonly now: number;
  readonly authority: Authority;
  readonly scope: AgentScope;
  readonly related: Related;
  readonly grantUses: string[] = [];
  readonly limitNeeds: LimitNeed[] = [];
  /** The budgets that its reserve draws on, each with the most that may be in use when it is committed. */
  readonly budgetNeeds: { budget: SharedBudget; most: number }[] = [];
  readonly recording?: RunState["calls"];
  readonly state: RunState;
  /** As it was before these events. */
  readonly size: RunSize;
  readonly events: RunEvent[] = [];
  /** Children and followups, created in the same commit. */
  readonly newRuns: NewRun[] = [];
  /** A change to the workspace that commits with these events. There is then no new run, and no query. */
  workspaceChange?: (change: WorkspaceChange) => Promise<void>;
  /** Replaces what is set aside for the run's model call. */
  reservedUsd?: number;
  /** Whether a model call begins after this commit. It is written whenever `reservedUsd` is. */
  askingModel = false;
  /** The budget that had no room for a step, and the reason that was given. */
  spentBudget?: { scope: BudgetScope; reason: string };
  dispatchBlocker?: Blocker;
  releasing?: string;
  /** The hash of its last event, once they are on their way to the database. Its salt makes it this commit's alone. */
  hash?: string;

  constructor(run: OpenRun, now: number) {
    this.now = now;
    this.size = run;
    this.authority = run.authority;
    this.scope = run.scope;
    this.related = run.related;
    this.state = copyOf(run.state);
    this.recording = recordingOf(run.state, run.related)?.calls;
  }

  add<Type extends RunEventType>(type: Type, data: RunEventData[Type]): void {
    const event = {
      seq: this.state.seq + 1,
      at: this.now,
      type,
      data: maskPayload(data, this.authority.mask),
    } as RunEvent;
    applyEvent(this.state, event);
    this.events.push(event);
  }

  /** Gives the function that takes back the events added from here on. */
  savepoint(): () => void {
    const [saved, count] = [copyOf(this.state), this.events.length];
    return () => {
      for (const key of Object.keys(this.state)) Reflect.deleteProperty(this.state, key);
      Object.assign(this.state, saved);
      this.events.length = count;
    };
  }

  subjectOf(call: FrozenCall): Subject {
    return subjectOf(call, this.state, this.related, this.now);
  }

  steerersOf(origin: CallOrigin): Steerer[] {
    return steerersOf(origin, this.state, this.related);
  }
}
