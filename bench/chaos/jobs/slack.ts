import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { buttonsOf, SLACK, type SlackMessage, startSlackServer, wordsOf } from "@/testing/slack-server";
import type { ApprovalView } from "@/lib/inbox/queries/approvals";
import { times } from "../../support/measure";
import { AGENT } from "../../support/stage";
import { type Context, type Job, startRun, type Target } from "./job";
import { large } from "./shop";
import { retry } from "./streams";

/** A channel is paced to one request in 1.2 s, and a job takes four. So the jobs are spread over several. */
const CHANNELS = 8;
/** After this, Slack tells the person that their press did not arrive. */
const ACKNOWLEDGE_MS = 3000;
/** How long a press that was acknowledged may take to count, or to be answered. */
const COUNT_MS = 45_000;
const LOOK_MS = 100;

export const isSlackAgent = (name: string) => name.startsWith("slack-");

/** A refund that is decided in Slack. Half of the channels use signed requests, and half Socket Mode. */
export async function slackJob(context: Context, shop: Target, agentSettings: object) {
  const { deployment, ledger } = context;
  const { api, webs } = deployment;
  // Each channel has one person, who presses one button at a time, so that a private answer is about their last press.
  const desks = times(CHANNELS).map((i) => ({
    agent: `slack-${i}`,
    user: `U${i}`,
    overSocket: i % 2 === 1,
    inTurn: pLimit(1),
    told: [] as string[],
    isLinked: false,
  }));
  type Desk = (typeof desks)[number];
  const awaited = new Map<string, (message: SlackMessage) => void>();
  const slack = await startSlackServer((method, message) => {
    const words = wordsOf(message);
    if (method === "chat.postEphemeral") desks.find(({ user }) => user === message.user)?.told.push(words);
    // A copy, since an update takes the buttons away, and someone who was warned presses what they saw.
    else if (buttonsOf(message).length > 0)
      awaited.get(/slack-\d+(?=\namount)/.exec(words)?.[0] ?? "")?.(structuredClone(message));
  });
  let [jobs, presses] = [0, 0];

  /** Whether Slack had an acknowledgement in time. */
  async function press({ overSocket }: Desk, payload: object): Promise<boolean> {
    const signal = AbortSignal.timeout(ACKNOWLEDGE_MS);
    const any = <Item>(items: Item[]) => items[presses++ % items.length];
    if (overSocket) {
      const [from, envelope] = [slack.acknowledged.length, slack.sendOver(any(slack.sockets()), payload)];
      for (; !signal.aborted; await sleep(LOOK_MS)) if (slack.acknowledged.includes(envelope, from)) return true;
      return false;
    }
    const request = { method: "POST", ...slack.signed(payload, Date.now()), signal };
    const response = await fetch(`${any(webs)?.url}/api/v1/slack/interactions`, request);
    await response.text();
    return response.ok;
  }

  /** Throws where a person would press again. */
  async function vote(desk: Desk, order: string, message: SlackMessage): Promise<void> {
    const { approvalId } = JSON.parse(buttonsOf(message)[0]?.value) as { approvalId: string };
    const decision = await ledger.decide(order, shop);
    desk.told.length = 0;
    if (!(await press(desk, slack.payloadOf(message, decision, desk.user))))
      throw new Error("No acknowledgement came.");
    for (
      let waited = 0, pause = LOOK_MS;
      waited < (desk.isLinked ? COUNT_MS : ACKNOWLEDGE_MS);
      waited += pause, pause *= 2
    ) {
      const { status } = await api.json<ApprovalView>("GET", `/approvals/${approvalId}`);
      if (status !== "pending") {
        desk.isLinked = true;
        return void ledger.votes.push({ order, approvalId, decision, by: "slack" });
      }
      const [told] = desk.told;
      const code = /\?code=([\w-]+)/.exec(told ?? "")?.[1];
      if (code) desk.isLinked = (await api.attempt("POST", "/me/slack", { code })).text.includes(desk.user);
      if (told) throw new Error(told);
      await sleep(pause);
    }
    // The press of someone whom Reins does not know yet is no vote.
    if (desk.isLinked)
      ledger.lost.push(`the press on ${approvalId} (${order}), ${desk.overSocket ? "over a socket" : "signed"}`);
    throw new Error("The press was lost.");
  }

  async function start(job: string): Promise<void> {
    const desk = desks[jobs++ % CHANNELS] as Desk;
    const posted = new Promise<SlackMessage>((resolve) => void awaited.set(job, resolve));
    await startRun(context, job, desk.agent);
    const message = await posted;
    awaited.delete(job);
    await desk.inTurn(() => retry(context, () => vote(desk, job, message)));
  }

  const { botToken, appToken, signingSecret } = SLACK;
  const channel = { kind: "slack", channel: "C1", apiUrl: slack.apiUrl, botToken, events: ["approval.requested"] };
  const job: Job = {
    target: shop,
    turns: (order) => [large(order)],
    start,
    setting: {
      agents: desks.map(({ agent }) => ({ ...AGENT, ...agentSettings, name: agent })),
      channels: desks.map(({ agent, overSocket }) => ({
        ...channel,
        ...(overSocket ? { appToken } : { signingSecret }),
        name: agent,
        agents: [agent],
      })),
    },
  };
  return { ...job, [Symbol.asyncDispose]: () => slack.close() };
}
