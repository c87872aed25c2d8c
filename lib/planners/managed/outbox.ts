import { db } from "@/lib/db/client";
import { functionTools } from "../model/tools";
import type { CallResult } from "../types";
import type { Binding, Step } from "./binding";
import { clearToLeave, confirmDeliveries, digestOf, masked, type Outlet } from "./egress";
import type { Observation } from "./harness";
import { markOf } from "./mark";
import { lateResultText, messageText, resultText } from "./words";

interface Owed {
  callId: string;
  result: CallResult;
  text: string;
  /** `unsure` was sent, and no answer came. */
  state: "unsent" | "unsure" | "delivered";
}

/** What the transcript has and a session lacks: the results of the session's latest turn, and the messages since. */
export class Outbox {
  /** How many messages the provider is known to have received. */
  messagesSent = 0;
  private owed: Owed[] = [];
  /** The entries before this one have all been sent. */
  private through = 0;
  private unsureMessage?: { key: string; through: number | null };
  private sentTools = { count: 0, sha256: "" };
  private readonly step: Step;
  private readonly binding: Binding;
  private readonly outlet: Outlet;

  private constructor(step: Step, binding: Binding) {
    this.step = step;
    this.binding = binding;
    this.outlet = { sessionId: binding.id, mask: step.request.authority.mask };
  }

  static async load(step: Step, binding: Binding): Promise<Outbox> {
    const { transcript } = step.request;
    const at = transcript.findLastIndex(({ role }) => role === "assistant");
    const latest = transcript[at];
    const turn = latest?.role === "assistant" && markOf(latest.parts)?.session === binding.id ? latest : undefined;
    const calls = turn?.parts.filter((part) => part.type === "call") ?? [];
    const invocationIds = Object.values(turn?.results ?? {}).map(({ invocationId }) => invocationId);
    const rows = await db().managedDelivery.findMany({
      where: { sessionId: binding.id, OR: [{ invocationId: null }, { invocationId: { in: invocationIds } }] },
      orderBy: { sentAt: "asc" },
    });

    const outbox = new Outbox(step, binding);
    const messages = rows.filter(({ kind, confirmed }) => kind === "message" && confirmed);
    const tools = rows.filter(({ kind, confirmed }) => kind === "tools" && confirmed);
    const lastMessage = rows.findLast(({ kind }) => kind === "message");
    outbox.messagesSent = messages.length;
    outbox.through = Math.max(...messages.map(({ through }) => through ?? 0));
    outbox.unsureMessage = lastMessage?.confirmed ? undefined : lastMessage;
    outbox.sentTools = { count: tools.length, sha256: tools.at(-1)?.sha256 ?? "" };
    outbox.owed = calls.flatMap(({ callId, invocationId }): Owed[] => {
      const result = turn?.results[invocationId];
      if (!result || outbox.through > at) return [];
      const row = rows.findLast((candidate) => candidate.invocationId === result.invocationId);
      const state = row?.confirmed ? "delivered" : row ? "unsure" : "unsent";
      return [{ callId, result, state, text: resultText(result, step.request, calls.length) }];
    });
    return outbox;
  }

  /** Settles what was sent without an answer, by what the session now shows. */
  async settle({ calls, cursor }: Observation): Promise<void> {
    const { unsureMessage } = this;
    if (unsureMessage && cursor.heard > this.messagesSent) await this.messageArrived(unsureMessage);
    for (const owed of this.owed) {
      if (owed.state !== "unsure" || calls.some(({ id }) => id === owed.callId)) continue;
      const where = { sessionId: this.binding.id, invocationId: owed.result.invocationId };
      await db().managedDelivery.updateMany({ where, data: { confirmed: true } });
      owed.state = "delivered";
    }
  }

  /** Answers the open calls that have results. Says whether any was due. */
  async sendResults({ calls }: Observation): Promise<boolean> {
    const due = this.owed.filter(({ state, callId }) => state !== "delivered" && calls.some(({ id }) => id === callId));
    // Tools can change only while the session waits, which it does until its last result.
    if (due.length) await this.sendTools();
    for (const owed of due) {
      const { invocationId, isError } = owed.result;
      const parcel = { kind: "result", place: invocationId, invocationId, content: owed.text } as const;
      const { content: text, key } = await clearToLeave(this.outlet, parcel);
      if (!(await this.step.harness.answer(this.binding.remoteId, { callId: owed.callId, text, isError }, key)))
        continue;
      await confirmDeliveries(this.binding.id, [key]);
      owed.state = "delivered";
    }
    return due.length > 0;
  }

  /** Whether there are messages, or results that no open call is left for. */
  get hasMessage(): boolean {
    const { transcript, skipped = 0 } = this.step.request;
    const latest = transcript.findLastIndex(({ role }) => role === "user");
    return skipped + latest >= this.through || this.owed.some(({ state }) => state === "unsent");
  }

  async sendMessage(): Promise<void> {
    const { request, hooks, harness } = this.step;
    const late = this.owed
      .filter(({ state }) => state === "unsent")
      .map(({ result, text }) => lateResultText(result, text));
    const { transcript, skipped = 0 } = request;
    const unsent = transcript.slice(Math.max(0, this.through - skipped));
    const words = [...late, await messageText(unsent, hooks)].join("\n\n").trim();
    const through = skipped + transcript.length;
    await this.sendTools();
    const parcel = { kind: "message", place: this.messagesSent + 1, through, content: words || "(empty)" } as const;
    const { content, key } = await clearToLeave(this.outlet, parcel);
    await harness.tell(this.binding.remoteId, content, key);
    await this.messageArrived({ key, through });
  }

  private async messageArrived({ key, through }: { key: string; through: number | null }): Promise<void> {
    await confirmDeliveries(this.binding.id, [key]);
    this.messagesSent++;
    this.through = through ?? this.through;
    this.unsureMessage = undefined;
    this.owed = [];
  }

  private async sendTools(): Promise<void> {
    const { tools } = functionTools(this.step.request.tools);
    const { sha256 } = digestOf(masked(tools, this.outlet.mask));
    if (sha256 === this.sentTools.sha256) return;
    const { content, key } = await clearToLeave(this.outlet, {
      kind: "tools",
      place: this.sentTools.count,
      content: tools,
    });
    await this.step.harness.setTools(this.binding.remoteId, content);
    await confirmDeliveries(this.binding.id, [key]);
    this.sentTools = { count: this.sentTools.count + 1, sha256 };
  }
}
