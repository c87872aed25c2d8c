import type { StopReason, WaitCause } from "@/lib/journal/events/run";

interface Cause {
  /** Follows the status, as in "Waiting for approval". */
  short: string;
  sentence: string;
  fix?: { href: string; label: string };
}

export const WAITS: Record<WaitCause, Cause> = {
  approval: { short: "for approval", sentence: "Waiting for approval" },
  answer: { short: "for an answer", sentence: "Waiting for an answer to its question" },
  resolution: { short: "on an unknown outcome", sentence: "Waiting for someone to say whether a call happened" },
  runner: {
    short: "for a runner",
    sentence: "Waiting for its runner",
    fix: { href: "/runners", label: "See the runners" },
  },
  child: { short: "for sub-agents", sentence: "Waiting for its sub-agents" },
  budget: { short: "for budget", sentence: "Waiting for its budget to be raised" },
  pause: { short: "while paused", sentence: "Paused" },
};

const PROVIDERS = { href: "/providers", label: "See the providers" };

export const STOPS: Record<StopReason, Cause> = {
  done: { short: "", sentence: "The agent finished" },
  steps: { short: "at its step limit", sentence: "It reached its limit on steps" },
  tokens: { short: "at its token limit", sentence: "It reached its limit on tokens" },
  time: { short: "at its time limit", sentence: "It reached its limit on time" },
  errors: { short: "after errors", sentence: "It stopped after errors" },
  loop: { short: "in a loop", sentence: "It kept repeating the same calls" },
  credential: { short: "on a credential", sentence: "A credential was refused" },
  provider: { short: "at the provider", sentence: "The model's provider failed", fix: PROVIDERS },
  cancelled: { short: "", sentence: "It was cancelled" },
};

export function causeOf({
  waitingOn,
  stopReason,
}: {
  waitingOn: string | null;
  stopReason: string | null;
}): Cause | undefined {
  if (stopReason) return STOPS[stopReason as StopReason];
  return waitingOn ? WAITS[waitingOn as WaitCause] : undefined;
}
