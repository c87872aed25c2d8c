import { createPublicKey } from "node:crypto";
import { currentAuthority } from "@/lib/authority/authority";
import { clock } from "@/lib/base/clock";
import { AppError, parseInput } from "@/lib/base/errors";
import { sha256Hex } from "@/lib/base/hash";
import { readKey, signingKeyFrom } from "@/lib/base/keys";
import { answerLookup } from "@/lib/catalog/runners/ask-runner";
import { db } from "@/lib/db/client";
import type { Runner } from "@/lib/db/generated/client";
import { publish } from "@/lib/db/live";
import type { Scheduler } from "@/lib/engine/wake";
import { type Answer, type MessageName, MESSAGES, type Received } from "@/lib/environments/runner/protocol";
import { addOutput, forgetOutput } from "@/lib/runs/live-output";
import { announceRunner } from "../announce";
import { reportFromRunner } from "../runner-calls";
import { answerDrain, answerPoll, presenceChanged } from "./poll";

interface LinkRequest {
  disconnected: AbortSignal;
  scheduler?: Scheduler;
}

type RunnerMessage = Exclude<MessageName, "pair">;
type Handler<Name extends RunnerMessage> = (
  runner: Runner,
  message: Received<Name>,
  request: LinkRequest,
) => Promise<Answer<Name> | void>;

export async function authenticateRunner(token: string | undefined): Promise<Runner> {
  const runner = token && (await db().runner.findFirst({ where: { tokenHash: sha256Hex(token), revokedAt: null } }));
  if (!runner) throw new AppError("unauthenticated", "This runner's token is wrong, or the runner was revoked.");
  return runner;
}

const HANDLERS: { [Name in RunnerMessage]: Handler<Name> } = {
  identify({ id, workspaceId, name }) {
    const permitKey = createPublicKey(signingKeyFrom(readKey("permit"))).export({ type: "spki", format: "pem" });
    return Promise.resolve({ runnerId: id, workspaceId, name, permitKey: permitKey.toString() });
  },

  async hello(runner, hello) {
    await announceRunner(runner, hello);
    // Ends the poll of any earlier process.
    publish(`runner:${runner.id}`, {}, { urgent: true });
    await presenceChanged(runner);
  },

  poll: (runner, poll, { disconnected }) => answerPoll(runner, poll, disconnected),

  drain: (runner, drain, { disconnected }) => answerDrain(runner, drain, disconnected),

  async output({ id: runnerId, workspaceId }, { invocationId, text }) {
    const { mask } = await currentAuthority(workspaceId);
    await addOutput(runnerId, invocationId, mask(text));
  },

  async report(
    { id, name },
    { invocationId, attempt, result: { source = { kind: "runner" }, blobs, ...result } },
    { scheduler },
  ) {
    const outcome = {
      ...result,
      source: { ...source, runner: name },
      blobs: blobs?.map(({ base64, ...blob }) => ({ ...blob, data: Buffer.from(base64, "base64") })),
    };
    await reportFromRunner(id, { invocationId, attempt, outcome }, scheduler);
    await forgetOutput(id, invocationId);
  },

  found: (runner, { id, answer }) => answerLookup(runner.id, id, answer),

  async goodbye(runner, { instanceId }) {
    const data = { instanceId: null, lastSeenAt: null, leftAt: clock.date() };
    await db().runner.updateMany({ where: { id: runner.id, instanceId }, data });
    await presenceChanged(runner);
  },
};

export function isRunnerMessage(name: string): name is RunnerMessage {
  return Object.hasOwn(HANDLERS, name);
}

export async function answerRunner<Name extends RunnerMessage>(
  runner: Runner,
  name: Name,
  body: unknown,
  request: LinkRequest,
): Promise<object> {
  const message = parseInput<unknown>(MESSAGES[name].request, body) as Received<Name>;
  return (await HANDLERS[name](runner, message, request)) ?? {};
}
