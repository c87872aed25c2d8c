/** Bounds on what one page of the dashboard loads and shows. */
export const DASHBOARD_LIMITS = {
  /** The most requests that the inbox lists at once. It counts them all. */
  inboxEntries: 500,
  /** Those that it lists at first, preferring what the reader can act on. */
  inboxShown: 100,
  /** The one line that stands for a call in a list. */
  headlineChars: 200,
  // A button that decides takes no click or tap for this long after it appears, or may have moved.
  decidingButtonHoldMs: 1500,
  // Letters typed with no pause this long are a sentence, and none of them is a shortcut in the inbox.
  typingPauseMs: 2000,
  // The runs on one page of the list.
  runsInList: 50,
  // The rows in each list of the overview.
  runsOnOverview: 6,
  /** A run's neighbours in its session on each side, and its descendants. */
  relatedRuns: 200,
  /** The writes and problems of a run's sub-agents that its page lists, problems first. */
  delegatedCalls: 200,
  /** Of the requests that wait on a run's page, the oldest start open. Each open one is kept current by itself. */
  openRequests: 5,
  /** A run's page loads its latest entries, and as many earlier ones on each request. */
  transcriptEntries: 100,
  // It loads fewer where they have more events than this.
  transcriptEvents: 1000,
  /** It loads fewer once they come to this size, not counting long results. */
  transcriptBytes: 1_000_000,
  /** A longer result is loaded only when its call is opened. */
  loadedResultBytes: 32_000,
  /** A longer result is shown from its start, with a button for the rest. */
  resultChars: 10_000,
  /** Longer text from a model is shown plain, because parsing it as Markdown would stall the page. */
  markdownChars: 30_000,
  /** How much of a running command's latest output is kept. */
  liveOutputChars: 20_000,
} as const;
