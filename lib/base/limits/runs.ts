/** Bounds on runs, calls and the loop. */
export const RUN_LIMITS = {
  /** A run's input. */
  inputChars: 1_000_000,
  /** One message to a run. */
  messageChars: 100_000,
  /** Messages that wait for one run at a time. */
  queuedMessages: 100,
  /** Files attached to an input or a message. */
  attachments: 10,
  /** One attached file. */
  attachmentBytes: 10_000_000,
  /** A request that starts or steers a run, with its attachments in base64. */
  requestBytes: 32_000_000,
  /** A note on a vote, an edit or a resolution. */
  noteChars: 4_000,
  /** The arguments of one call, as JSON. */
  argumentChars: 2_000_000,
  /** How deeply a call's arguments may nest. */
  argumentDepth: 64,
  /** Calls in one turn. Those beyond are invalid. */
  callsPerTurn: 128,
  /** Calls of one run under way at once. Others wait their turn. */
  parallelReads: 16,
  /** With more exposed tools than this, the model searches for them. */
  toolsOfferedAtOnce: 30,
  /** Runs in one session, children apart. Each run is judged with the history of all before it. */
  runsPerSession: 10_000,
  /** Levels of children below a run. */
  delegationDepth: 3,
  /** Children of one run at work at once. Others wait their turn. */
  parallelChildren: 8,
  /** Children of one run in all. */
  childrenPerRun: 100,
  /** Hand-offs in a row. A session's count begins again with each run that a person or a trigger starts. */
  handOffsInARow: 8,
  /** Stages of one workflow. As many are at work at once as children are. */
  stages: 50,
  /** Requests for one step before the run stops for `provider`. */
  providerAttempts: 8,
  /** Equal turns with equal results before the model is told. */
  identicalTurnsBeforeNudge: 4,
  /** Equal turns with equal results before the run stops for `loop`. */
  identicalTurnsBeforeStop: 6,
  /** Times that a planner may say it is done before the run ends unverified. */
  completionClaims: 3,
  /** Times that a model is asked to repair an answer that does not match the output schema. */
  outputRepairs: 2,
  /** How long a grant can last. */
  grantSeconds: 30 * 86_400,
  /** How long `?waitSeconds=` can hold a request. */
  waitSeconds: 300,
  // Waiting runs that a change of configuration wakes in one second. Any call is judged again before it is sent.
  wokenPerSecond: 100,
  // Runs whose journals are read together when a new limit counts earlier calls.
  runsCountedAtOnce: 20,
  /** Changes of other runs that a verdict names as those which its call would repeat. */
  namedRepeats: 20,
  /** Runs that one worker advances at once. Half as many again are kept for workspaces that have few among them. */
  runsPerWorker: 500,
  // Runs that one web process advances at once, with a reserve like a worker's. It leaves any more to workers.
  runsPerWebProcess: 64,
  /** How long after its holder's last sign of life a run is taken over. */
  leaseMs: 10_000,
  /** From intent to sending. Shorter than the lease, so that whoever takes a run over knows that nothing more will be sent. */
  sendWithinMs: 5_000,
  /** From intent until a runner starts the call. */
  runnerSendWithinMs: 30_000,
  /** Silence after which a runner counts as offline. */
  runnerOfflineAfterMs: 20_000,
  /** Quiet after which an outside client's run ends. */
  gatewayIdleMs: 10 * 60_000,
} as const;
