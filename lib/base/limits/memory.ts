/** Bounds on what one process holds in memory for its runs. They are set for a heap of 512 MB. */
export const MEMORY_LIMITS = {
  /** All the events of one run, with its results. Past this the run stops. */
  journalChars: 300_000_000,
  /** What stays of one run in memory, which is all but its long texts. Past this the run stops. */
  stateChars: 32_000_000,
  /** What a run holds in memory before its long texts go to a temporary file. */
  unspilledChars: 256_000,
  // A shorter text stays in memory.
  longTextChars: 2_000,
  // Texts from the temporary file that were used last.
  recentTextChars: 12_000_000,
  // Long results that are kept parsed for rules.
  parsedResultChars: 32_000_000,
  // One query's part of a journal that is being loaded. It may end with one larger event.
  loadPageBytes: 4_000_000,
  loadPageEvents: 5_000,
  // Of whole journals that are read side by side, a larger payload is fetched apart.
  smallPayloadBytes: 16_000,
  /** What a read receives before it needs room for a whole answer. */
  smallAnswerBytes: 256_000,
  /** Room for larger answers to reads. A workspace gets up to half, and always enough for one. Others wait. */
  answersBytes: 80_000_000,
  /** The results in one commit, unless a single one is larger. */
  commitChars: 4_000_000,
  // A smaller commit needs no room.
  smallCommitChars: 128_000,
  /** Room for large commits. A workspace gets up to half. Others wait. */
  commitsChars: 20_000_000,
  /** The files and images in one request to a model. More count as a full context. */
  promptFileBytes: 40_000_000,
  // A request with less in files needs no room.
  smallPromptFileBytes: 500_000,
  /** Room for the files of requests to models. A workspace gets up to half, and always enough for one. Others wait. */
  promptFilesBytes: 48_000_000,
} as const;
