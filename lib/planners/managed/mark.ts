import { sha256Hex } from "@/lib/base/hash";
import type { JsonObject } from "@/lib/base/json";
import type { TurnPart, Usage } from "@/lib/journal/events/planner";
import type { Cursor, OpenCall } from "./harness";

/**
 * How far a harness's session had got when a turn was taken from it. It is journalled as part of that turn, so a turn
 * that was lost before its commit is simply read again.
 */
export interface Mark {
  session: string;
  cursor: Cursor;
  /** Of the whole session. */
  usage: Usage;
}

const KIND = "reins.managed";

export function markPart(mark: Mark): Extract<TurnPart, { type: "custom" }> {
  return { type: "custom", kind: KIND, provider: { reins: mark as unknown as JsonObject } };
}

/** Kept with each call, to notice a harness that changes a call under the same id. */
export function callHash({ name, rawArguments }: OpenCall): string {
  return sha256Hex(JSON.stringify([name, rawArguments])).slice(0, 32);
}

export function markOf(parts: readonly TurnPart[]): Mark | undefined {
  const part = parts.find((candidate) => candidate.type === "custom" && candidate.kind === KIND);
  return part?.provider?.reins as Mark | undefined;
}
