/** Bounds on single fields of forms, manifests, requests and runners' messages. */
export const FIELD_LIMITS = {
  /** The name of a provider, connection, policy, agent, skill, runner, named command or channel. */
  nameChars: 64,
  /** The id of something stored, such as a run or a member. */
  idChars: 64,
  /** A model's name. */
  modelNameChars: 300,
  /** A tool's name with its connection's, or a pattern among an agent's tools. */
  toolNameChars: 300,
  /** The name by which a request picks out one of a connection's tools. */
  toolAddressChars: 1000,
  /** One tag or label. */
  markChars: 100,
  /** The name of an HTTP header. */
  headerNameChars: 100,
  /** The name that an HTTP tool's argument has on the wire. */
  wireNameChars: 200,
  /** The name of an MCP server in a runner's file. */
  serverNameChars: 200,
  /** The name of an attached or downloaded file. */
  fileNameChars: 255,
  /** The hash of a plan or a tool that someone reviewed. */
  reviewedHashChars: 64,
  /** The hash of a card that someone decides. */
  cardHashChars: 200,
  /** An `Idempotency-Key` header. */
  idempotencyKeyChars: 255,
  /** Items on one page of a list. */
  pageItems: 500,
  /** A page of a list ends with the item that takes it past this size. Its `nextCursor` leads on. */
  pageBytes: 4_000_000,
  /** A search or a filter in the dashboard's list of runs. */
  runFilterChars: 200,
  /** A filter on the report of changes. */
  changeFilterChars: 300,
  /** The query of one `recall`. */
  recallQueryChars: 500,
  /** The longest period that a backtest can be given. */
  backtestDays: 3660,
  /** Arguments whose values a grant fixes. */
  grantArguments: 100,
  /** The most uses that a grant can be limited to. */
  grantUses: 1_000_000,
  /** One of a model's prices. */
  priceUsd: 1_000_000,
  /** A workspace's monthly budget. */
  monthlyBudgetUsd: 1_000_000_000,
  /** The most that `REINS_QUOTA_*` and `REINS_API_RATE` can be set to. */
  quota: 1_000_000_000,
  /** A schedule's cron expression. */
  cronChars: 200,
  /** The shortest secret of an incoming webhook. */
  minWebhookSecretChars: 16,
  /** What stands before an incoming webhook's signature. */
  signaturePrefixChars: 50,
  /** The client id for signing in to an MCP server. */
  oauthClientIdChars: 2000,
  /** The scopes that such a sign-in asks for, together. */
  oauthScopeChars: 2000,
  /** The `state` that it comes back with. */
  oauthStateChars: 200,
  /** A pairing code, as a runner sends it. */
  pairingCodeChars: 100,
  /** The hosts, variables or read-only paths of a runner's sandbox, each. */
  sandboxListItems: 1000,
  /** The kind of sandbox that a runner's report names. */
  sandboxKindChars: 100,
  /** The media type of a file in a runner's report. */
  mediaTypeChars: 200,
  /** A runner's account of why it could not list a server's tools. */
  lookupProblemChars: 10_000,
} as const;

/** Bounds on an agent's configuration. */
export const AGENT_FIELD_LIMITS = {
  /** Its description. */
  descriptionChars: 1000,
  /** Its instructions. */
  instructionsChars: 200_000,
  /** The names and patterns in its list of tools. */
  tools: 5000,
  /** The policies that it names. */
  policies: 50,
  /** The agents that it can delegate to, and those that it can hand off to. */
  delegates: 50,
  /** Success criteria in one list. */
  criteria: 50,
  /** The id of one criterion. */
  criterionIdChars: 100,
  /** What an output filter puts in place of a match. */
  filterReplacementChars: 100,
  /** The highest `limits.steps`. */
  steps: 100_000,
  /** The highest `limits.tokens`. */
  tokens: 1_000_000_000_000,
  /** The highest `limits.seconds`: 30 days. */
  workSeconds: 30 * 86_400,
  /** The highest `limits.errors`. */
  errors: 1000,
  /** The highest `limits.usd` or `budget`. */
  budgetUsd: 1_000_000,
  /** The lowest `limits.contextTokens`. */
  minContextTokens: 1000,
  /** The highest `limits.contextTokens`. */
  contextTokens: 10_000_000,
  /** The highest `limits.maxOutputTokens`. */
  outputTokens: 1_000_000,
} as const;
