/** Bounds on the patterns of schemas, output filters, searches and ignore files. Those of rules are in `POLICY_LIMITS`. */
export const PATTERN_LIMITS = {
  /** Instructions in a compiled regular expression, with its counted repetitions written out. */
  instructions: 50_000,
  /** Compiling one pattern, or applying it to one text. */
  patternMs: 1_000,
  /** All the patterns that are compiled, or applied, in one go. */
  patternsMs: 3_000,
  /** What output filters may add to a text. */
  filterGrowthChars: 1_000_000,
  /** Characters compared with secrets in one text. After that, all that begins like a secret is masked. */
  maskComparisons: 100_000_000,
} as const;
