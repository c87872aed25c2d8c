/** Bounds on signing in to MCP servers. */
export const OAUTH_LIMITS = {
  /** One request to an authorization server. */
  requestMs: 15_000,
  /** One of its answers. */
  responseBytes: 1_000_000,
  /** How long a person has to finish signing in. */
  signInMs: 900_000,
  /** An access token is replaced this long before it expires, or halfway if it is shorter-lived. */
  refreshEarlyMs: 60_000,
  /** Connections whose tokens one process keeps in memory. */
  cachedGrants: 2_000,
} as const;
