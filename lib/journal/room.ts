/** What an append draws from limits, budgets and grants. The SQL function `take_room` refuses it if any has no room. */
export interface Room {
  /** Each with the `most` that may be in use of it before this append. */
  limits: { most: string }[];
  budgets: { most: number }[];
  /** A grant's id for each use of it. */
  grants: readonly string[];
  /** How long to wait for other processes' appends that draw on them. */
  waitMs: number;
}

/** Whether other runs took the room first. Nothing of the statement was committed. */
export function isRoomRefusal(error: unknown): boolean {
  return (error as { code?: string } | undefined)?.code === "RN001";
}
