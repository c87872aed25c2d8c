// A job is named KIND-NUMBER. Each change that it asks for is an order, whose name ends with the job's.
import type { Turn } from "@/testing/model-server";
import type { Deployment } from "../../support/deployment";
import type { Setting } from "../../support/stage";
import type { Dice } from "../dice";
import type { Ledger } from "../ledger";

export type Arguments = Record<string, unknown>;

/** One change, as the place that it reached counted it. */
export interface Effect {
  order: string;
  place: string;
  /** What the policy, read by the job itself, demands of it. */
  needs: "nothing" | "a vote" | "never";
  /** The id of its invocation, if that came with it. */
  key?: string;
  /** Whether repeats with one key are one effect. */
  idempotent?: boolean;
  /** Whether it is all that a call with these arguments asks for, and no more. */
  matches: (args: Arguments) => boolean;
}

/** A place that keeps its own count of changes. */
export interface Target {
  /** The tools that change it. */
  tools: string[];
  /** Those of one order, or all. */
  effects: (order?: string) => Effect[] | Promise<Effect[]>;
}

export interface Context {
  deployment: Deployment;
  dice: Dice;
  ledger: Ledger;
  /** Aborts when the chaos run is over, so that clients stop trying. */
  over: AbortSignal;
}

export interface Job {
  target: Target;
  /** The model's turns. After them it says "done". */
  turns: (order: string) => Turn[];
  /** Plays the job's client to its end. Without it, the job is a run of the agent `main`. */
  start?: (job: string) => Promise<void>;
  /** What it adds to the workspace, and to the tools of the agent `main`. */
  setting?: Omit<Setting, "shopLink"> & { tools?: string[] };
}

/** A target that is told of each effect as it happens. */
export function countedTarget(tools: string[]) {
  const byOrder = new Map<string, Effect[]>();
  return {
    tools,
    add: (effect: Effect) => void byOrder.set(effect.order, [...(byOrder.get(effect.order) ?? []), effect]),
    effects: (order?: string) => (order === undefined ? [...byOrder.values()].flat() : (byOrder.get(order) ?? [])),
  };
}

/** The order that a call's arguments name. */
export function orderOf(args: Arguments | null): string {
  const named = args?.order ?? args?.command ?? args?.sql ?? args?.path ?? args?.files ?? "";
  return /(?:[a-z]+-)+\d+/.exec(JSON.stringify(named))?.[0] ?? "";
}

/** The kind of the job that an order, a stage or a child belongs to. */
export const kindOf = (order: string) => order.split("-").at(-2) ?? "";

export async function startRun({ deployment, ledger }: Context, job: string, agent = "main"): Promise<void> {
  ledger.runs.set((await deployment.api.start(`Job ${job}.`, { agent })).id, job);
}
