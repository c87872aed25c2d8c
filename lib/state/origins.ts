import type { RunCreated, RunOrigin } from "@/lib/journal/events/run";

/** What a run may do, by where it came from. Ask this table, and never test an origin's kind for it. */
export interface OriginRules {
  /** A run that a client plans takes no message or switch of model, and being quiet is its claim to be done. */
  planner: "reins" | "client" | "workflow";
  /** Whose words its input is. A model's words never count as the user's, for `messages`, `sources()` or a judge. */
  inputBy: "user" | "assistant";
  /** Its calls are answered from a recording. It uses up no limit, asks nobody, and is left out of lists and figures. */
  rehearsal: boolean;
  /** Whether another run can follow it in its session. */
  continuable: boolean;
  forkable: boolean;
  /** Whether it can be saved as a regression case. */
  replayable: boolean;
}

/** Of a workflow's own run, whatever started it. */
const WORKFLOW: OriginRules = {
  planner: "workflow",
  inputBy: "user",
  rehearsal: false,
  continuable: false,
  forkable: false,
  replayable: false,
};

const ORIGINS: Record<RunOrigin["kind"], OriginRules> = {
  request: { planner: "reins", inputBy: "user", rehearsal: false, continuable: true, forkable: true, replayable: true },
  followup: {
    planner: "reins",
    inputBy: "user",
    rehearsal: false,
    continuable: true,
    forkable: true,
    replayable: true,
  },
  fork: { planner: "reins", inputBy: "user", rehearsal: false, continuable: true, forkable: true, replayable: true },
  trigger: { planner: "reins", inputBy: "user", rehearsal: false, continuable: true, forkable: true, replayable: true },
  takeover: {
    planner: "reins",
    inputBy: "assistant",
    rehearsal: false,
    continuable: true,
    forkable: false,
    replayable: false,
  },
  parent: {
    planner: "reins",
    inputBy: "assistant",
    rehearsal: false,
    continuable: false,
    forkable: false,
    replayable: true,
  },
  handoff: {
    planner: "reins",
    inputBy: "assistant",
    rehearsal: false,
    continuable: true,
    forkable: true,
    replayable: false,
  },
  stage: {
    planner: "reins",
    inputBy: "assistant",
    rehearsal: false,
    continuable: false,
    forkable: false,
    replayable: false,
  },
  retry: WORKFLOW,
  gateway: {
    planner: "client",
    inputBy: "user",
    rehearsal: false,
    continuable: false,
    forkable: false,
    replayable: false,
  },
  regression: {
    planner: "reins",
    inputBy: "user",
    rehearsal: true,
    continuable: false,
    forkable: false,
    replayable: false,
  },
};

/** The row of a workflow's run has the workflow's id in place of an agent's. */
export const isWorkflowId = (id: string | undefined): boolean => id?.startsWith("wfl_") ?? false;

/** Of a run's state or of its row. An export can name any origin, and an unknown one is excused from nothing. */
export function originRules(
  run: { created: Pick<RunCreated, "origin" | "workflow"> } | { origin: string; agentId?: string },
): OriginRules {
  if ("created" in run ? run.created.workflow : isWorkflowId(run.agentId)) return WORKFLOW;
  const kind = "created" in run ? run.created.origin.kind : run.origin;
  return Object.hasOwn(ORIGINS, kind) ? ORIGINS[kind as RunOrigin["kind"]] : ORIGINS.request;
}

/** The rows of a rehearsal's invocations have its origin in place of their own, so the filter serves both tables. */
export const REHEARSALS = Object.keys(ORIGINS).filter((origin) => originRules({ origin }).rehearsal);

/** The filter that leaves rehearsals out, for Prisma's `where`. */
export const NO_REHEARSALS = { origin: { notIn: REHEARSALS } };

/** The same filter in SQL, on a Run or an Invocation with this name. */
export function noRehearsals(table: string): string {
  return `${table}.origin NOT IN (${REHEARSALS.map((origin) => `'${origin}'`).join(", ")})`;
}
