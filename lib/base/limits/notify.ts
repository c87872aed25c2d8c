/** Bounds on notifications. */
export const NOTIFY_LIMITS = {
  /** Channels of one workspace. */
  channels: 20,
  /** One attempt at a delivery. */
  sendMs: 15_000,
  /** Attempts at one delivery. With doubling pauses they span about a day. */
  attempts: 14,
  /** The pause before the second attempt. */
  firstRetrySeconds: 10,
  /** Notices turned into deliveries at a time. */
  noticeBatch: 50,
  /** How often a worker looks for notices when no hint arrives. */
  pollMs: 5_000,
  /** How long a delivery stays in the list. */
  keepDays: 30,
  /** Arguments that a message lists. */
  fields: 10,
  /** One argument or reason in a message. Slack takes 2,000 characters in a field. */
  fieldChars: 300,
  /** A message's title. Slack takes 150 characters in a header. */
  titleChars: 140,
  /** What is kept of the reason that a delivery failed. */
  errorChars: 300,
} as const;
