/** A run gets strikes when the process that holds it dies or freezes. A step, or a lease given up in order, clears them. */
export const TAKEOVER_LIMITS = {
  /** With this many, a run is a suspect. */
  suspectStrikes: 2,
  /** Strikes for a death while a suspect was being loaded, judged or committed. Any other death gives one. */
  strikesAtWork: 3,
  /** Suspects that one process advances at once. */
  suspectsAtOnce: 16,
  /** With this many, it is advanced with no other suspect beside it. */
  aloneStrikes: 5,
  /** With this many, it is ended. */
  endingStrikes: 11,
} as const;
