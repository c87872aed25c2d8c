/** Bounds on runs, calls and the loop. */
export const RUN_LIMITS = {
  inputChars: 1_000_000,
  messageChars: 100_000,
  queuedMessages: 100,
  noteChars: 4_000,
  argumentChars: 2_000_000,
  argumentDepth: 64,
  callsPerTurn: 128,
  parallelReads: 16,
  delegationDepth: 3,
  parallelChildren: 8,
  childrenPerRun: 100,
  providerAttempts: 8,
  identicalTurnsBeforeNudge: 4,
  identicalTurnsBeforeStop: 6,
  leaseMs: 10_000,
  /** Shorter than the lease, so that whoever takes a run over knows that nothing more will be sent. */
  sendWithinMs: 5_000,
  runnerSendWithinMs: 30_000,
  runnerOfflineAfterMs: 20_000,
} as const;
