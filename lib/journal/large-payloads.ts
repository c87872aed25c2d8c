// For readers that hold all the events of a run at once, however large its results are.
import { MEMORY_LIMITS } from "@/lib/base/limits/memory";
import { spill } from "@/lib/base/spill";
import type { RunEvent } from "./events";
import { eventOfRow, readEventsAt } from "./read";

/** The columns of an `EventStub`. A large payload is left in the database, for `eventsOfStubs` to fetch. */
export const STUB_COLUMNS = `seq, type, at, octet_length(payload) AS bytes,
  CASE WHEN octet_length(payload) <= ${MEMORY_LIMITS.smallPayloadBytes} THEN payload END AS payload`;

export interface EventStub {
  seq: number;
  type: string;
  at: Date | number;
  /** Null once erased. */
  bytes: number | null;
  payload: string | null;
}

/** The events, with the long texts of large ones out of memory. Gives nothing if the run has been erased. */
export async function eventsOfStubs(
  workspaceId: string,
  runId: string,
  stubs: readonly EventStub[],
): Promise<RunEvent[] | undefined> {
  if (stubs.some(({ bytes }) => bytes === null)) return undefined;
  const wanted = stubs.filter(({ payload }) => payload === null);
  const large = new Map<number, RunEvent>();
  while (wanted.length > 0) {
    let sum = 0;
    const last = wanted.findIndex(({ bytes }) => (sum += bytes ?? 0) >= MEMORY_LIMITS.loadPageBytes);
    const part = wanted.splice(0, last < 0 ? wanted.length : last + 1);
    const find = await readEventsAt(
      workspaceId,
      part.map(({ seq }) => [runId, seq]),
    );
    for (const { seq } of part) {
      const event = find(runId, seq);
      if (!event) return undefined;
      spill(event.data);
      large.set(seq, event);
    }
  }
  return stubs.map((stub) => large.get(stub.seq) ?? eventOfRow(stub));
}
