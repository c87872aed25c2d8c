/** Bounds on policies, and on what evaluating them may cost. */
export const POLICY_LIMITS = {
  /** Rules in one policy. */
  rules: 1_000,
  /** Limits in one policy. */
  limits: 100,
  /** Facts in one policy. */
  facts: 100,
  /** Items that one fact's `each` may list. Each is a read. */
  factItems: 100,
  /** Variables in one policy. */
  variables: 200,
  /** Values in a call's arguments whose sources an approval shows. */
  tracedValues: 200,
  /** How long a rule's judge may take to answer. */
  judgeMs: 60_000,
  /** Tool patterns in one rule or limit, and names in one list of approvers. */
  listItems: 200,
  /** Characters in a tool pattern or an approver's name. */
  nameChars: 300,
  /** Characters in a reason or a description. */
  textChars: 2_000,
  /** Examples on one rule. */
  examples: 20,
  /** Votes that one approval may need. */
  quorum: 20,
  /** The longest that a request may wait: 90 days. */
  approvalSeconds: 90 * 86_400,
  /** The longest window of a limit: ten years. */
  windowSeconds: 3_660 * 86_400,
  /** Characters in one CEL expression, with its variables written out. */
  expressionChars: 8_000,
  /** How deeply the parts of an expression may nest. */
  expressionDepth: 100,
  /** Operators or methods applied one after another, as in `a || b || c`. */
  expressionChain: 200,
  /** Loops inside loops, such as `exists` within `all`. */
  loopDepth: 3,
  /** Instructions in a compiled regular expression. */
  regexSize: 2_000,
  /** Characters in a duration, a separator or a text searched for backwards, whose cost is more than linear. */
  shortTextChars: 100,
  /** Steps for one evaluation. A step is about one operator applied to a small value. */
  stepsPerExpression: 1_000_000,
  /** Steps for all the rules that judge one call. Its limits and its shadow rules each get as many again. */
  stepsPerCall: 3_000_000,
  /** Further steps for each path of a working copy's change. */
  stepsPerPath: 10_000,
  /** Characters of a shell command that are parsed. A longer one counts as unparsed. */
  commandChars: 200_000,
  /** Substitutions inside substitutions that are parsed. Each level reads its text again. */
  commandNesting: 8,
  /** Wrappers inside wrappers, such as `sudo env bash -c`, that are looked through. */
  commandWrappers: 4,
  // Parsed expressions kept in memory.
  cachedExpressions: 10_000,
  /** Characters of a value that an explanation or an error quotes. */
  quotedChars: 200,
  /** Loosening changes that may wait for a second person in one workspace. */
  proposals: 100,
  /** Reasons that a proposal or a preview lists. It says how many more there are. */
  listedLoosenings: 500,
  /** Backtests that one process runs for one workspace at once. */
  parallelBacktests: 3,
  /** A backtest goes from the newest session back, and stops after this many calls. */
  backtestCalls: 1_000_000,
  /** How long one backtest may take. */
  backtestMs: 120_000,
  // How long a backtest computes before it lets other requests in.
  backtestSliceMs: 25,
  // Sessions listed in one query of a backtest.
  backtestSessionsPerPage: 2_000,
  // The events that a backtest gathers before it reads them.
  backtestEventsPerBatch: 2_000,
  /** Calls listed behind each count of a backtest or of a shadow rule. */
  listedCalls: 100,
  /** How far back shadow reports and suggestions look. */
  lookBackDays: 30,
  /** The most verdicts or decisions that they read. */
  lookBackRows: 5_000,
  /** Approvals, with no refusal among them, that a suggestion needs. */
  approvalsForSuggestion: 10,
  /** Suggestions offered at once, since each needs a backtest. */
  suggestions: 5,
} as const;
