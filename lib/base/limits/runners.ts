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
  /** How long a stopping runner tries again to deliver results, and how long it tries to say goodbye. */
  farewellMs: 3_000,
  /** Any one message, such as a report with its files in base64. */
  messageBytes: 32 * MIB,
  /** Permits in one answer to a poll. The rest follow in the next. */
  permitsPerPoll: 32,
  /** Calls that one runner has in hand. */
  callsInHand: 1000,
  /** Tools that one server or commands file may offer. */
  offeredTools: 2000,
  /** The MCP servers that one runner offers. */
  offeredServers: 100,
  /** The text of one result. */
  resultChars: 4_000_000,
  /** Live output is sent this often. */
  outputEveryMs: 200,
  /** One piece of live output. Of more, only the newest is sent. */
  outputChars: 16_000,
  /** How long the ledger remembers that a delivered call was started. */
  ledgerDays: 30,
  /** How long the server waits for a runner to list an MCP server's tools, and a runner for a stdio server to start. */
  lookupMs: 30_000,
} as const;

/** Bounds on the tools of a folder. */
export const FOLDER_LIMITS = {
  /** A path. */
  pathChars: 4096,
  /** The largest file that can be read, searched, edited or shown as a diff. */
  fileBytes: 32 * MIB,
  /** One answer of `read_file`. */
  readChars: 100_000,
  /** One answer of `list_files`. */
  listedEntries: 1000,
  /** The lines in one answer of `search`. */
  matches: 200,
  /** One matching line, as it is shown. */
  matchChars: 300,
  /** A search pattern. */
  patternChars: 1000,
  /** How long one search may take. */
  searchMs: 20_000,
  /** Files and folders looked at to find what a command changed. Those that git ignores do not count. */
  walkedEntries: 100_000,
  /** A larger file that a command changes is named in the result, with no hash. */
  hashedFileBytes: 256 * MIB,
  /** Bytes hashed before and after a command. Unchanged files are hashed only once, and further ones are only named. */
  hashedBytes: 2048 * MIB,
  /** Changed files named in one call's evidence. */
  changedFiles: 500,
  /** New content kept for download, for one file. */
  downloadBytes: 5 * MIB,
  /** All the files that one call offers for download. */
  downloadBytesPerCall: 15 * MIB,
  /** A diff on a card. */
  diffChars: 200_000,
  /** How long working out a diff may take. */
  diffMs: 2_000,
} as const;

/** Bounds on a working copy. */
export const COPY_LIMITS = {
  /** Files and directories that git does not ignore. A larger folder is refused. */
  entries: 50_000,
  /** The size of those files. A larger folder is refused. */
  bytes: 1024 * MIB,
  /** Ignored directories and large ignored files that commands can use: `node_modules` first, then the nearest. */
  mounts: 200,
  /** Ignored files outside those directories that are copied for commands to use. */
  ignoredFiles: 500,
  /** A larger ignored file is mounted read-only instead. */
  ignoredFileBytes: 256 * 1024,
  /** A file that can be merged when both the copy and the folder have changed it. */
  textBytes: MIB,
  /** Files in one change. */
  changedFiles: 2000,
  /** All the diffs of one review. */
  reviewChars: 1_500_000,
  /** How long working out those diffs may take. */
  reviewMs: 20_000,
  /** Paths that a review names as left out. */
  leftOutShown: 100,
  /** The end of the last test command's output, in a review. */
  commandOutputChars: 4000,
  /** Conflicts whose diff the agent is given back. */
  conflictsShown: 20,
  /** One of those diffs. */
  conflictChars: 8000,
  /** After this long without a call, a copy is removed, and only its unapplied change is kept. */
  idleMs: 24 * 3_600_000,
} as const;

/** Bounds on programs that a runner starts. */
export const COMMAND_LIMITS = {
  /** Linux refuses a single argument of 128 KiB. */
  commandChars: 30_000,
  /** A command's timeout, unless the call gives one. */
  defaultSeconds: 120,
  /** The longest timeout that a call may give. */
  maxSeconds: 4 * 3600,
  /** Of longer output, this much of the start is kept. */
  headChars: 16_000,
  /** Of longer output, this much of the end is kept. */
  tailChars: 48_000,
  /** An unfinished line is held back up to this length. */
  lineChars: 32_000,
  /** Each of the sandbox's /tmp and home folder, which live in memory. */
  scratchBytes: 1024 * MIB,
  /** The sandbox's /dev/shm. The rest of /dev takes no files. */
  sharedMemoryBytes: 512 * MIB,
  /** The memory of a sandboxed command's processes together, or half the machine's if that is less. */
  memoryBytes: 4096 * MIB,
  /** The processes that a sandboxed command may have at once. */
  processes: 1024,
  /** Their threads. The kernel refuses more, unless the runner is root. */
  threads: 8192,
  /** How often a sandboxed command's memory and processes are measured. */
  measureEveryMs: 100,
  /** Paths that are hidden from one command or read-only to it, with the directories around them. */
  guardedPaths: 1500,
  /** Up to this size, git in the sandbox takes a hidden file for unchanged. */
  standInBytes: MIB,
} as const;
