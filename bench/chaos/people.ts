import type { ApprovalView } from "@/lib/inbox/queries/approvals";
import type { InboxEntry } from "@/lib/inbox/queries/inbox";
import type { InvocationView } from "@/lib/runs/queries/invocations";
import { type Context, orderOf } from "./jobs/job";
import { isSlackAgent } from "./jobs/slack";
import type { Workload } from "./workload";

/** Staff who vote, steer and resolve through the API. */
export function peopleOf({ deployment: { api }, ledger }: Context, workload: Workload) {
  const inHand = new Set<string>();
  let notes = 0;

  async function steer(runId: string): Promise<boolean> {
    // Each attempt has its own text, since one whose answer was lost may have arrived.
    const text = `Note ${++notes}.`;
    const answer = await api.attempt("POST", `/runs/${runId}/messages`, { text, mode: "note" });
    if (answer.status === 0 || answer.status >= 300) return false;
    ledger.messages.push({ runId, text, id: (JSON.parse(answer.text) as { id: string }).id });
    ledger.notes.add(text);
    return true;
  }

  async function vote(approvalId: string): Promise<void> {
    const {
      arguments: args,
      status,
      runId,
      tool,
      inputHash,
    } = await api.json<ApprovalView>("GET", `/approvals/${approvalId}`);
    const [order, target] = [orderOf(args), workload.targetOf(tool)];
    if (!target || status !== "pending" || (order.startsWith("steered") && !(await steer(runId)))) return;
    const path = `/approvals/${approvalId}/decision`;
    const decision = await ledger.decide(order, target);
    // A vote from a stale tab, which must release nothing.
    if (decision === "reject") await api.attempt("POST", path, { decision: "approve", inputHash: "0".repeat(64) });
    const answer = await api.attempt("POST", path, { decision, inputHash });
    if (answer.status === 200) ledger.votes.push({ order, approvalId, decision, by: "api" });
  }

  /** As an operator would: by looking at the other system. */
  async function resolve(id: string): Promise<void> {
    const call = await api.json<InvocationView>("GET", `/invocations/${id}`);
    const effects = (await workload.targetOf(call.tool)?.effects(orderOf(call.arguments))) ?? [];
    ledger.resolved.add(id);
    const outcome = effects.length > 0 ? "happened" : "did_not_happen";
    await api.attempt("POST", `/invocations/${id}/resolution`, { outcome });
  }

  return {
    /** Begins to deal with all that is in the inbox now. What fails is still there next time. */
    async clearInbox(): Promise<void> {
      const { data } = await api.json<{ data: InboxEntry[] }>("GET", "/inbox?limit=500");
      for (const { id, kind, agent, endUserId } of data) {
        const isOthers = kind === "approval" && (endUserId !== null || isSlackAgent(agent));
        if (isOthers || inHand.has(id)) continue;
        inHand.add(id);
        void (kind === "approval" ? vote(id) : resolve(id)).catch(() => undefined).finally(() => inHand.delete(id));
      }
    },
  };
}
