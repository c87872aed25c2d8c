import type { Dice } from "./dice";
import type { Target } from "./jobs/job";

const REJECTION_RATE = 0.2;

export type Ledger = ReturnType<typeof openLedger>;

/** What people and clients did, and what Reins acknowledged. The requirements compare it with what Reins kept. */
export function openLedger(dice: Dice) {
  /** Orders that somebody has tried to approve, and those of them that had taken effect by then. */
  const [approved, early] = [new Set<string>(), new Set<string>()];
  return {
    approved,
    early,
    /** The job of each run that was acknowledged. */
    runs: new Map<string, string>(),
    votes: [] as { order: string; approvalId: string; decision: string; by: "api" | "chat" | "slack" }[],
    messages: [] as { runId: string; id: string; text: string }[],
    /** Notes that the model must come to hear, and those that it has heard. */
    notes: new Set<string>(),
    heard: new Set<string>(),
    resolved: new Set<string>(),
    /** What a client found to be lost or doubled. */
    lost: [] as string[],
    /** The vote on an order, which is the same every time. Ask just before casting it. */
    async decide(order: string, target: Target): Promise<"approve" | "reject"> {
      if (dice.roll(`vote ${order}`) < REJECTION_RATE) return "reject";
      if (!approved.has(order) && (await target.effects(order)).length > 0 && !approved.has(order)) early.add(order);
      approved.add(order);
      return "approve";
    },
  };
}
