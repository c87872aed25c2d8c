import { ignoreAppError } from "@/lib/base/errors";
import { shutdownSignal } from "@/lib/base/shutdown";
import { Wakeup } from "@/lib/base/wakeup";
import { subscribe } from "@/lib/db/live";
import { replyIdOf } from "./said";
import { type ChatCaller, findChatCaller } from "./tokens";
import { type ChatMessage, type ChatReading, type ChatView, readChat } from "./view";

/** Hints can be lost, and a token can lapse, so a stream looks for itself this often. */
const LOOK_ANYWAY_MS = 5000;

/** A reader that falls further behind loses live text, which the message holds whole anyway. */
const MAX_QUEUED_DELTAS = 2000;

/** A `message` is whole, and takes the place of any `delta`s with its id. A `state` ends each batch of changes. */
export type ChatEvent =
  | { event: "message"; data: ChatMessage }
  | { event: "delta"; data: { id: string; text: string } }
  | { event: "state"; data: Omit<ChatView, "messages"> };

async function lookAgain(
  { tokenHash }: ChatCaller,
  sessionId: string,
  from?: number,
): Promise<ChatReading | undefined> {
  const caller = await findChatCaller(tokenHash);
  // It is refused once the session has been erased.
  return caller && readChat(caller, sessionId, from).catch(ignoreAppError);
}

/** The conversation so far and then its changes, for as long as the token works. An empty batch is a sign of life. */
export async function* followChat(
  caller: ChatCaller,
  sessionId: string,
  signal: AbortSignal,
): AsyncGenerator<ChatEvent[]> {
  const wakeup = new Wakeup();
  const deltas: { id: string; text: string }[] = [];
  const streamedChars = new Map<string, number>();
  let changed = true;
  using _subscription = {
    [Symbol.dispose]: subscribe(`session:${sessionId}`, ({ delta }) => {
      const id = delta && replyIdOf(delta.runId, delta.step);
      if (!delta || !id) changed = true;
      // After a gap, or once a failed step is taken again, the pieces would not add up to the reply.
      else if (delta.offset !== (streamedChars.get(id) ?? 0) || deltas.length >= MAX_QUEUED_DELTAS)
        streamedChars.set(id, -1);
      else {
        streamedChars.set(id, delta.offset + delta.text.length);
        deltas.push({ id, text: delta.text });
      }
      wakeup.notify();
    }),
  };
  const sent = new Set<string>();
  let [lastState, lookedAt] = ["", -Infinity];
  let position: number | undefined;
  const signals = [signal, shutdownSignal()];
  while (!signals.some(({ aborted }) => aborted)) {
    const pieces = deltas.splice(0).filter(({ id }) => !sent.has(id));
    const batch = pieces.map((data): ChatEvent => ({ event: "delta", data }));
    if (changed || performance.now() - lookedAt >= LOOK_ANYWAY_MS) {
      [changed, lookedAt] = [false, performance.now()];
      const seen = await lookAgain(caller, sessionId, position);
      if (!seen) return;
      position = seen.position;
      const { messages, ...state } = seen.view;
      const fresh = messages.filter(({ id }) => !sent.has(id));
      for (const { id } of fresh) sent.add(id);
      batch.push(...fresh.map((data) => ({ event: "message", data }) as const));
      if (fresh.length > 0 || JSON.stringify(state) !== lastState) batch.push({ event: "state", data: state });
      lastState = JSON.stringify(state);
    }
    yield batch;
    await wakeup.wait(LOOK_ANYWAY_MS, ...signals);
  }
}
