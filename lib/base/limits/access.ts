import { DAY_MS } from "../clock";

const MINUTE_MS = 60_000;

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
  // How stale a token's time of last use may be, which saves a write on every request.
  tokenUseStaleMs: 10 * MINUTE_MS,
  /** How long a password sign-in lasts. */
  signInMs: 30 * DAY_MS,
  /** How long a single sign-on lasts, and so how stale the roles taken from it can be in a browser. */
  ssoSignInMs: DAY_MS,
  /** How long an invitation's link works. */
  invitationMs: 7 * DAY_MS,
  /** How long a password reset's link works. */
  resetMs: 60 * MINUTE_MS,
  /** How long a form whose answer was lost can be sent again without creating a second thing. */
  submissionMs: 7 * DAY_MS,
  // How long after the first try a repeat of a form waits for its answer.
  submissionWaitMs: MINUTE_MS,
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
  /** The values in a JSON body or document, counting those in its lists and objects. */
  jsonValues: 2_000_000,
  /** One part of a path, such as an id or a name. */
  pathPartChars: 512,
} as const;

/** How often something may be tried, counted across all web processes. */
export const RATES = {
  /** Wrong passwords for one account from one address. */
  guessesPerPair: { max: 10, windowMs: 15 * MINUTE_MS },
  /** Wrong passwords for one account. Higher, so that one stranger cannot lock its owner out. */
  guessesPerAccount: { max: 100, windowMs: 15 * MINUTE_MS },
  /** Wrong passwords from one address. */
  guessesPerAddress: { max: 100, windowMs: 15 * MINUTE_MS },
  /** Sign-ups from one address. */
  signUpsPerAddress: { max: 10, windowMs: 60 * MINUTE_MS },
  /** Password reset mails to one account. */
  resetsPerAccount: { max: 3, windowMs: 60 * MINUTE_MS },
  /** Password resets asked for from one address. */
  resetsPerAddress: { max: 20, windowMs: 60 * MINUTE_MS },
  /** Invitation mails from one workspace. */
  invitationMails: { max: 100, windowMs: DAY_MS },
  /** Messages from one end user to one agent, unless its `chat.messagesPerMinute` gives another maximum. */
  endUserMessages: { max: 20, windowMs: MINUTE_MS },
  /** Requests of one end user, of any kind. */
  endUserRequests: { max: 1200, windowMs: MINUTE_MS },
  /** API requests of one member, unless `REINS_API_RATE` gives another maximum. */
  apiRequests: { max: 60_000, windowMs: MINUTE_MS },
} as const;

/** The quotas of a workspace from open sign-up, unless `REINS_QUOTA_*` give others. */
export const DEFAULT_QUOTAS = {
  /** Runs started in 24 hours. */
  runsPerDay: 1_000,
  /** Runs that have not finished. */
  activeRuns: 50,
  /** The members of the workspace. */
  members: 25,
  /** The workspaces that a person who signed up may own. */
  workspaces: 3,
} as const;
