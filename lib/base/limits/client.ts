export const CLIENT_LIMITS = {
  /** A stream that brings not even a sign of life for this long is taken as cut. */
  silenceMs: 60_000,
  /** How long the client keeps trying to reach Reins again, unless it is told otherwise. */
  patienceSeconds: 300,
  /** The first pause before it tries again. Each is twice the last. */
  firstPauseMs: 100,
  /** The longest such pause. */
  longestPauseMs: 5000,
  /** How long a function may take, unless its tool says otherwise. */
  toolSeconds: 60,
  /** How often `reins run` looks for what a run's children ask of people. */
  childPollMs: 2000,
  /** How much of a call's arguments, or of a reason, `reins run` prints. */
  lineChars: 300,
} as const;
