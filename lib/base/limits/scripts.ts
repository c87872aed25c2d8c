/** Bounds on one `run_code` script. */
export const SCRIPT_LIMITS = {
  /** Its source. */
  sourceChars: 100_000,
  /** The tool calls that it can make. */
  calls: 200,
  /** Its own computing, from its start to its latest call. Waiting for tools and people does not count. */
  computeMs: 10_000,
  /** Its memory. */
  memoryBytes: 128 * 1024 * 1024,
  /** Its return value and the arguments of its calls, together. */
  outputBytes: 4 * 1024 * 1024,
  /** What it prints with `console.log`. */
  logChars: 10_000,
  /** Scripts computing at once in one process. Others wait their turn. */
  atOnce: 4,
} as const;
