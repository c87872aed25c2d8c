/** Bounds on what a run knows of the earlier runs of its session. */
export const SESSION_LIMITS = {
  /** What a rule can read of earlier runs through `history`, `unsettled`, `messages` or `sources()`. Past it, a call whose rules do is not run. */
  judgedChars: 48_000_000,
  /** The text of earlier runs in which an approval's arguments are looked for. Past it, the approval shows no sources. */
  tracedChars: 16_000_000,
  /** The conversation since its last compaction, with results cut to their previews. Past it, the oldest turns are left out. */
  conversationChars: 16_000_000,
  /** Calls of earlier runs that an approval names as the source of one label. */
  sourcesPerLabel: 20,
  /** Runs and digests that one process keeps in memory, for all workspaces. */
  cachedChars: 128_000_000,
  // Short, so that an erased session soon leaves every process's memory too.
  cacheIdleMs: 120_000,
  // Runs that one query walks back through, looking for a stored digest.
  headsPerQuery: 64,
  // A digest is stored when it has taken in this many more runs.
  runsBetweenStores: 16,
  // Or this much more text.
  charsBetweenStores: 1_000_000,
  /** A digest that is stored. A larger one is made again by each process that needs it. */
  storedChars: 4_000_000,
  // A larger stored digest replaces the session's earlier ones. Smaller ones stay, for those who open old runs.
  keptChars: 16_000,
} as const;
