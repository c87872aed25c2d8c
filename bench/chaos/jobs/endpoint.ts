import { isDeepStrictEqual } from "node:util";
import type { ChatMessage } from "@/testing/chat-format";
import { call } from "@/testing/model-server";
import { times } from "../../support/measure";
import { AGENT, SMALL } from "../../support/stage";
import { type Context, countedTarget, type Job } from "./job";
import { CUT_ORDER } from "./shop";
import { eventsOf, retry } from "./streams";

const MOST_ROUNDS = 100;
const WAIT_SECONDS = 5;

const PAY = {
  name: "pay",
  parameters: { type: "object", properties: { order: { type: "string" }, amount: { type: "number" } } },
};

type ToolCall = NonNullable<ChatMessage["tool_calls"]>[number];
interface Chunk {
  error?: unknown;
  choices?: { delta: { tool_calls?: { index: number; id?: string; function?: Partial<ToolCall["function"]> }[] } }[];
}

/** An agent with a loop of its own behind the model endpoint. It retries what fails, and pays when it is told to. */
export function endpointJob(context: Context): Job {
  const { deployment, dice } = context;
  const target = countedTarget(["own.pay"]);
  const made = { kind: "gateway", agent: "outside", name: "chaos", sessions: true };
  let gateway: Promise<{ token: string }> | undefined;

  /** The calls of one whole answer. */
  async function ask(job: string, token: string, messages: ChatMessage[]): Promise<ToolCall[]> {
    const headers = {
      authorization: `Bearer ${token}`,
      "reins-session": job,
      "reins-wait-seconds": String(WAIT_SECONDS),
    };
    const body = JSON.stringify({
      model: "small",
      stream: true,
      messages,
      tools: [{ type: "function", function: PAY }],
    });
    const calls: (ToolCall & { type: string })[] = [];
    for await (const data of eventsOf(context, "/api/llm/outside/v1/chat/completions", {
      method: "POST",
      headers,
      body,
    })) {
      if (data === "[DONE]") return calls;
      const { error, choices } = JSON.parse(data) as Chunk;
      if (error) throw new Error(data);
      for (const { index, id = "", function: piece } of choices?.[0]?.delta.tool_calls ?? []) {
        const whole = (calls[index] ??= { id, type: "function", function: { name: piece?.name ?? "", arguments: "" } });
        whole.function.arguments += piece?.arguments ?? "";
      }
    }
    throw new Error("The answer broke off.");
  }

  /** It remembers no ids, so a call that is released twice is paid twice. */
  function execute({ id, function: { name, arguments: raw } }: ToolCall): string {
    if (name !== PAY.name) return `There is no tool named ${name}.`;
    const paid = JSON.parse(raw) as { order: string; amount: number };
    const needs = paid.order === CUT_ORDER ? "never" : paid.amount > SMALL ? "a vote" : "nothing";
    target.add({
      order: paid.order,
      place: "the client",
      needs,
      key: id,
      matches: (args) => isDeepStrictEqual(args, paid),
    });
    return "Paid.";
  }

  async function start(job: string): Promise<void> {
    const { token } = await (gateway ??= deployment.api.json("POST", "/tokens", made));
    const messages: ChatMessage[] = [{ role: "user", content: `Job ${job}.` }];
    for (const _ of times(MOST_ROUNDS)) {
      const calls = await retry(context, () => ask(job, token, messages));
      if (calls.length === 0) return;
      messages.push({ role: "assistant", content: null, tool_calls: calls });
      for (const each of calls) messages.push({ role: "tool", tool_call_id: each.id, content: execute(each) });
    }
    throw new Error(`It had no last answer after ${MOST_ROUNDS} rounds.`);
  }

  return {
    target,
    turns: (order) => [call(PAY.name, { order, amount: dice.pick(`amount ${order}`, [SMALL, 5 * SMALL]) })],
    start,
    setting: {
      connections: [{ name: "own", kind: "client", tools: [{ name: PAY.name, effect: "write" }] }],
      rules: [{ id: "small-payments", tools: ["own.pay"], when: `args.amount <= ${SMALL}`, then: "allow" }],
      agents: [{ ...AGENT, name: "outside", tools: ["own.*"] }],
    },
  };
}
