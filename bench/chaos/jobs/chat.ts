import type { ChatView } from "@/lib/chat/view";
import type { Context, Job, Target } from "./job";
import { large } from "./shop";
import { eventsOf, retry } from "./streams";

/** An end user sends two messages, each twice under one key, and confirms or declines a refund. */
export function chatJob(context: Context, shop: Target): Job {
  const { deployment, ledger, dice } = context;
  const { api } = deployment;

  async function start(job: string): Promise<void> {
    const made = { kind: "endUser", agent: "main", endUser: { id: job } };
    const authorization = `Bearer ${(await api.json<{ token: string }>("POST", "/tokens", made)).token}`;
    const [opening, note] = [`Job ${job}.`, `Note ${job}.`];

    async function send(text: string, sessionId?: string): Promise<string> {
      const headers = { authorization, "idempotency-key": encodeURIComponent(text) };
      const once = () =>
        api.json<{ sessionId: string; runId: string }>("POST", "/chat/messages", { text, sessionId }, headers);
      // The repeat comes while the first is under way, or after its answer.
      const [first, repeat] =
        dice.roll(`repeat ${text}`) < 0.5 ? await Promise.all([once(), once()]) : [await once(), await once()];
      ledger.runs.set(first.runId, job);
      if (repeat.runId !== first.runId) ledger.lost.push(`"${text}" went to both ${first.runId} and ${repeat.runId}`);
      return first.sessionId;
    }
    const sessionId = await send(opening);
    const path = `/chat/sessions/${sessionId}`;

    async function confirm({ id: approvalId, inputHash }: ChatView["confirmations"][number]): Promise<void> {
      const decision = await ledger.decide(job, shop);
      const decided = `/approvals/${approvalId}/decision`;
      const { status } = await api.insist("POST", decided, { decision, inputHash }, { authorization });
      if (status === 200) ledger.votes.push({ order: job, approvalId, decision, by: "chat" });
    }
    /** Follows the session until its state is as wanted. */
    const until = (isReached: (state: ChatView) => boolean) =>
      retry(context, async () => {
        const headers = { authorization, accept: "text/event-stream" };
        for await (const data of eventsOf(context, `/api/v1${path}`, { headers })) {
          const state = JSON.parse(data) as ChatView;
          if ("confirmations" in state && isReached(state)) return state;
        }
        throw new Error(`${sessionId} is still under way.`);
      });
    const hasEnded = ({ status }: ChatView) => !["queued", "running", "waiting"].includes(status);

    const { confirmations } = await until((state) => state.confirmations.length > 0 || hasEnded(state));
    // The second message comes while the call waits, or races with the end of the run.
    const acts = [() => send(note, sessionId), () => Promise.all(confirmations.map(confirm))];
    for (const act of dice.roll(`acts ${job}`) < 0.5 ? acts : acts.toReversed()) await act();
    ledger.notes.add(note);
    await until(hasEnded);

    const { messages } = await api.json<ChatView>("GET", path, undefined, { authorization });
    const said = messages.filter(({ role }) => role === "user").map(({ text }) => text);
    if (said.join(" ") !== `${opening} ${note}`)
      ledger.lost.push(`${job} (${sessionId}) shows ${JSON.stringify(said)}`);
  }

  const rule = { id: "confirm", tools: ["shop.refund"], when: 'args.order.startsWith("chat-")' };
  return {
    target: shop,
    turns: (order) => [large(order)],
    start,
    setting: { rules: [{ ...rule, then: "ask", approval: { from: ["endUser"] } }] },
  };
}
