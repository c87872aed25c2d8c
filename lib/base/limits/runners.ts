const MIB = 1024 * 1024;

/** Bounds on the link between Reins and its runners. */
export const LINK_LIMITS = {
  /** Runners in one workspace that are not revoked. */
  runners: 200,
  /** How long a pairing code works. */
  pairingMs: 10 * 60_000,
  /** How long the server holds a poll: half the time after which a runner counts as offline. */
  pollMs: 10_000,
  /** How long a runner waits for any answer, enough to upload the largest report on a slow line. */
  requestMs: 120_000,
  /** The longest pause between attempts to reach the server. */
  reconnectMs: 5_000,
  /** How long a stopping runner tries to deliver results and say goodbye. */
  farewellMs: 3_000,
  /** Any one message, such as a report with its files in base64. */
  messageBytes: 32 * MIB,
  /** Permits in one answer to a poll. The rest follow in the next. */
  permitsPerPoll: 32,
  /** Calls that one runner has in hand. */
  callsInHand: 1000,
  /** Tools that one server or commands file may offer, and servers on one runner. */
  offeredTools: 2000,
  offeredServers: 100,
  /** The text of one result. */
  resultChars: 4_000_000,
  /** Live output is sent this often, and only its newest characters if there are more. */
  outputEveryMs: 200,
  outputChars: 16_000,
  /** How long the ledger remembers that a delivered call was started. */
  ledgerDays: 30,
  /** How long the server waits for a runner to list an MCP server's tools, and a runner for a stdio server to start. */
  lookupMs: 30_000,
} as const;

/** Bounds on the tools of a folder. */
export const FOLDER_LIMITS = {
  pathChars: 4096,
  /** The largest file that can be read, searched, edited or shown as a diff. */
  fileBytes: 32 * MIB,
  /** One answer of `read_file`. */
  readChars: 100_000,
  /** One answer of `list_files`. */
  listedEntries: 1000,
  /** One answer of `search`, and each line in it. */
  matches: 200,
  matchChars: 300,
  patternChars: 1000,
  searchMs: 20_000,
  /** Files and folders looked at to find what a command changed, or what to guard from it. */
  walkedEntries: 100_000,
  /** Bytes hashed before and after a command. Unchanged files are hashed only once. */
  hashedBytes: 2048 * MIB,
  /** Changed files named in one call's evidence. */
  changedFiles: 500,
  /** New content kept for download: for one file, and for one call. */
  downloadBytes: 5 * MIB,
  downloadBytesPerCall: 15 * MIB,
  /** A diff on a card, and the time to compute it. */
  diffChars: 200_000,
  diffMs: 2_000,
} as const;

/** Bounds on programs that a runner starts. */
export const COMMAND_LIMITS = {
  /** Linux refuses a single argument of 128 KiB. */
  commandChars: 30_000,
  defaultSeconds: 120,
  maxSeconds: 4 * 3600,
  /** Of longer output, this much of the start and of the end is kept. */
  headChars: 16_000,
  tailChars: 48_000,
  /** An unfinished line is held back up to this length. */
  lineChars: 32_000,
  /** The sandbox's /tmp and home folder, which live in memory. */
  scratchBytes: 1024 * MIB,
} as const;
