import type { BlobRef } from "@/lib/base/blob-ref";
import type { JsonObject } from "@/lib/base/json";
import type { AgentConfig } from "@/lib/catalog/agent-config";
import type { Authority } from "@/lib/catalog/authority-types";
import type { Compaction, Spend, TurnPart } from "@/lib/journal/events/planner";

/** What became of a call, in words for the planner. Every call has exactly one, whatever its fate. */
export interface CallResult {
  tool: string;
  /** As the planner proposed them; empty if they could not be parsed. */
  arguments: JsonObject;
  /** The invocation that holds the result, which differs from the proposed one after an edit. */
  invocationId: string;
  /** Whole, however large, unless it has `cutChars`. */
  text: string;
  /** How much has been taken out of its middle, which no preview shows. */
  cutChars?: number;
  isError: boolean;
  /** It is a program's output, whose end says how it went. */
  isOutput?: true;
  /** Of an HTTP answer, such as the link to the next page. Shown however little of the text is. */
  headers?: string;
  images?: BlobRef[];
  /** What a person said about the call, in words that stand without it. */
  said?: string;
}

/** A turn carries the results of its calls, so no cut of the transcript can part the two. */
export type TranscriptEntry =
  | {
      role: "user";
      kind: "goal" | "message" | "notice";
      runId: string;
      text: string;
      pinned?: boolean;
      attachments?: BlobRef[];
    }
  | {
      role: "assistant";
      runId: string;
      model: string;
      parts: TurnPart[];
      results: Record<string, CallResult>;
      inputTokens: number;
    };

export interface OfferedTool {
  id: string;
  alias: string;
  description: string;
  input: JsonObject;
}

export interface PlanRequest {
  runId: string;
  agent: AgentConfig;
  /** The agent's model, or the one that a person switched this run to. */
  model: string | undefined;
  /** The agent's own, with whatever Reins adds. */
  instructions: string;
  authority: Pick<Authority, "workspaceId" | "providers" | "tools" | "mask">;
  /**
   * The session, oldest first, less what an earlier run compacted away for good. An entry that has not changed is the
   * same object from one step to the next.
   */
  transcript: readonly TranscriptEntry[];
  /** How many entries that leaves out. A place that is stored counts them too. */
  skipped?: number;
  /** The models that reasoned in earlier runs. */
  thinkers?: readonly string[];
  /** The session's latest, with its places in `transcript`. */
  compaction: Compaction | undefined;
  tools: readonly OfferedTool[];
  /** Whether the agent or an ancestor is local-only, as it was published or as it is now. */
  localOnly?: boolean;
  /** Failures since the last turn. `overflow` says that the latest was a context too long, not yet compacted. */
  failures: { count: number; overflow: boolean };
}

export type ProposedPart =
  | Exclude<TurnPart, { type: "call" }>
  | (Omit<Extract<TurnPart, { type: "call" }>, "invocationId"> & { rawArguments: string });

/** With `cut`, which says why the turn did not finish cleanly, none of its calls is frozen. */
export type PlanTurn = { kind: "turn"; model: string; parts: ProposedPart[]; cut?: string } & Spend;

export interface PlanFailure extends Partial<Spend> {
  kind: "failed";
  model: string;
  reason: string;
  /** `transient` and `overflow` are tried again; the others end the run. `stopped` is a playbook at a failed step. */
  cause: "transient" | "overflow" | "credential" | "refused" | "stopped" | "aborted";
  retryAfterMs?: number;
  /** The provider has no such model, so a fallback may still answer. */
  missing?: true;
}

export type PlanResult = PlanTurn | ({ kind: "compacted" } & Compaction & Partial<Spend>) | PlanFailure;

export interface PlanHooks {
  signal: AbortSignal;
  /** Text as it streams, already masked. */
  onDelta: (kind: "text" | "reasoning", text: string) => void;
  readBlob: (ref: BlobRef) => Promise<Uint8Array>;
  /** Waits until this process has room for a request with so many bytes of files. */
  roomForFiles?: (bytes: number) => Promise<Disposable>;
}

/** One request to a planner, priced before it is made. */
export interface PlannedStep {
  /** The most it can cost; null when the model has no known price. Worked out only when a budget needs it. */
  maxCostUsd: () => number | null;
  /** Tells it how much the budgets leave, for a planner that can be held to that. */
  capAt?: (usd: number) => void;
  /** What to charge if its answer is lost. Absent if it is free, or if its use will be reported all the same. */
  estimate?: (outputTokens: number) => { model: string } & Spend;
  /** Has at most one request answered, and never throws: waiting and trying again belong to the loop. */
  perform: (hooks: PlanHooks) => Promise<PlanResult>;
}
