const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;

/** Bounds on accounts, members, tokens and secrets. */
export const ACCESS_LIMITS = {
  /** The name of a workspace, a person, a group or a token. */
  nameChars: 100,
  /** RFC 5321's longest address. */
  emailChars: 254,
  /** The shortest password that can be set. */
  minPasswordChars: 8,
  /** The longest password. */
  passwordChars: 256,
  /** The groups of one member. */
  groupsPerMember: 200,
  /** The rows that map single sign-on groups to roles in one workspace. */
  ssoMappings: 100,
  /** The workspaces that one person may own. */
  ownedWorkspaces: 20,
  /** The invitations that may be open at once in a workspace. */
  openInvitations: 200,
  /** The live tokens that one member may hold. */
  tokensPerMember: 1_000,
  /** The furthest expiry of a token that has one. */
  tokenDays: 3_650,
  /** How stale a token's time of last use may be, which saves a write on every request. */
  tokenUseStaleMs: 10 * MINUTE_MS,
  /** How long a password sign-in lasts. */
  signInMs: 30 * DAY_MS,
  /** How long a single sign-on lasts, and so how stale the roles taken from it can be in a browser. */
  ssoSignInMs: DAY_MS,
  /** How long an invitation's link works. */
  invitationMs: 7 * DAY_MS,
  /** How long a password reset's link works. */
  resetMs: 60 * MINUTE_MS,
  /** Shorter secrets are not masked, because they would match ordinary text. */
  minMaskedChars: 8,
} as const;

/** Bounds on REST requests. */
export const API_LIMITS = {
  /** The body of a request with a token, unless its route says otherwise. */
  bodyBytes: 16 * 1024 * 1024,
  /** The body of a request that needs no token. */
  publicBodyBytes: 64 * 1024,
  /** How deep a JSON body may nest. */
  jsonDepth: 128,
  /** One part of a path, such as an id or a name. */
  pathPartChars: 512,
  /** How long the health check waits for the database. */
  healthMs: 3_000,
} as const;
