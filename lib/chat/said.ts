// What an end user may be shown of the words in a session.
import { argumentsOf } from "@/lib/state/call";
import { isFromEndUser } from "@/lib/state/conversation";
import type { Digest } from "@/lib/state/digest";
import { treeOf } from "@/lib/state/related";
import { agentOf, type Message, type RunState, textOfTurn } from "@/lib/state/run-state";
import { isRoot } from "./sessions";

export const replyIdOf = (runId: string, step: number): string => `${runId}_${step}`;

export interface Said {
  id: string;
  at: number;
  seq: number;
  role: "user" | "assistant";
  text: string;
  staff?: true;
  /** A member typed it. It stands for the end user's words only if it opens the session. */
  byMember?: true;
  /** For a question: the agent whose filters have yet to see it, since it is an argument. */
  askedBy?: string;
}

/** A trigger's input is not the end user's words. */
function goalOf({ id, created }: RunState): Said[] {
  const { origin, requester, input, at, seq } = created;
  if (origin.kind !== "request") return [];
  return [{ id, at, seq, role: "user", text: input, ...(requester.token === undefined && { byMember: true }) }];
}

function messageOf(message: Message): Said[] {
  const { id, at, seq, text, mode, by } = message;
  if (mode === "reply") return [{ id, at, seq, role: "assistant", text, staff: true }];
  // A company's own server may pass their answer on.
  return isFromEndUser(message) || (mode === "answer" && by.token) ? [{ id, at, seq, role: "user", text }] : [];
}

export function saidIn(run: RunState): Said[] {
  const turns = isRoot(run) ? run.timeline.filter((entry) => entry.kind === "turn") : [];
  const replies = turns.map((turn, i): Said => {
    return { id: replyIdOf(run.id, i + 1), at: turn.at, seq: turn.seq, role: "assistant", text: textOfTurn(turn) };
  });
  const questions = [...run.calls.values()].flatMap((call): Said[] => {
    if (call.dispatch?.venue.kind !== "person") return [];
    const { at, seq } = call.dispatch;
    const text = argumentsOf(call).question as string;
    return [{ id: call.id, at, seq, role: "assistant", text, askedBy: agentOf(run).id }];
  });
  return [...goalOf(run), ...replies, ...questions, ...[...run.messages.values()].flatMap(messageOf)].sort(
    (a, b) => a.seq - b.seq,
  );
}

export const SAID: Digest<Said[]> = {
  name: "chat-said/1",
  empty: [],
  extend: (before, run, related) => [...before, ...treeOf(run, related).flatMap(saidIn)],
};
