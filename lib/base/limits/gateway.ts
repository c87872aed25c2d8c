/** Bounds on outside clients. */
export const GATEWAY_LIMITS = {
  /** One request. It leaves room for the largest arguments, escaped. */
  requestBytes: 8_000_000,
  /** How long a call that waits for people is held, unless the client says otherwise. */
  defaultWaitSeconds: 25,
  /** How long a call that needs nobody is held at least. MCP clients commonly give up after 60 seconds. */
  workSeconds: 50,
  // How long a result may take to leave for a caller that waits. After that, the caller counts as gone.
  answerMs: 5000,
  /** How long a call waits for its run to start. */
  startSeconds: 20,
  // How often a client is asked to look at an MCP task.
  taskPollMs: 2000,
  /** The name in a `Reins-Session` header. */
  sessionNameChars: 200,
  /** The name of a tool that a client runs itself. */
  toolNameChars: 300,
  /** Calls after which a run ends at its next quiet moment. The session goes on in a new one. */
  callsPerRun: 500,
  /** The size at which a run ends likewise, unless a limit, a grant or a criterion goes by the run. */
  runChars: 1_000_000,
  /** Calls that a run takes before it ends for its size. */
  callsPerLargeRun: 50,
  /** Calls of one run that are open at once. */
  openCalls: 128,
  // Sessions whose current run one process remembers.
  rememberedSessions: 10_000,
  /** How long a call that its client runs is kept for that client, unless it has a card with its own expiry. */
  collectMs: 10 * 60_000,
  /** How long a client has to report on a call that it runs, unless the tool says otherwise. */
  reportSeconds: 1800,
  /** A result that a client reports. */
  reportChars: 200_000,
  /** How long a hook can be told to wait for people. */
  hookWaitSeconds: 86_400,
  /** How long a hook keeps trying while Reins does not answer, as during a restart. Then it blocks its call. */
  hookRetrySeconds: 40,
  // How much longer than its wait for people a client lets a hook run.
  hookMarginSeconds: 60,
  /** The part of a prompt that a hook records. */
  promptChars: 10_000,
  /** The name of a repository or a branch, as a hook gives it. */
  checkoutNameChars: 300,
  /** How long `reins login` waits for the browser. */
  loginSeconds: 600,
  // Calls that an agent's Connect tab shows.
  callsOnPage: 5,
  /** Tokens that an agent's Connect tab shows. */
  tokensOnPage: 100,
} as const;
