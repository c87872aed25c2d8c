import type { KnownBlock } from "@slack/web-api";
import { type Actor, requirePermission } from "@/lib/access/actor";
import { requireRun } from "@/lib/access/reach";
import { AppError, isAppError, notFound, parseInput } from "@/lib/base/errors";
import { log } from "@/lib/base/log";
import { db } from "@/lib/db/client";
import { decideApproval, decideApprovalSchema } from "@/lib/inbox/actions/decide-approval";
import { linkBlock, plain } from "@/lib/notify/slack-blocks";
import { sendMessage, sendMessageSchema } from "@/lib/runs/actions/send-message";
import type { SlackApp } from "./app";
import type { Binding, Press } from "./buttons";
import { actorOfSlackUser, offerLink } from "./links";
import { loadRequest } from "./load-request";
import { whyNotApprovable } from "./request-message";
import { clientOf, failureOf } from "./web-api";

const FAILED = "Something went wrong in Reins. Open the request there to see whether your press counted.";

const say = (text: string): KnownBlock[] => [{ type: "section", text: plain(text) }];

async function vote(
  app: SlackApp,
  actor: Actor,
  binding: Extract<Binding, { inputHash: string }>,
  note?: string,
): Promise<void> {
  const { action: decision, approvalId, inputHash } = binding;
  requirePermission(actor, "decideOwn");
  const approval = await db().approval.findFirst({ where: { workspaceId: app.workspaceId, id: approvalId } });
  if (!approval) throw notFound("That approval");
  await requireRun(actor, "decide", approval.runId, "That approval");
  const refusal =
    decision === "approve" && approval.status === "pending" && whyNotApprovable(await loadRequest(app, approval));
  if (refusal) throw new AppError("conflict", refusal);
  await decideApproval(actor, parseInput(decideApprovalSchema, { approvalId, inputHash, decision, note }));
}

async function answer(actor: Actor, invocationId: string, text: string | undefined): Promise<void> {
  const question = await db().invocation.findFirst({ where: { workspaceId: actor.workspaceId, id: invocationId } });
  if (!question) throw notFound("That question");
  await requireRun(actor, "run", question.runId, "That question");
  if (!question.needsPerson) throw new AppError("conflict", "This question no longer waits for an answer.");
  if (!text) throw new AppError("invalid", "Type your answer in the field, then press Answer.");
  await sendMessage(
    actor,
    parseInput(sendMessageSchema, { runId: question.runId, mode: "answer", invocationId, text }),
  );
}

/** Gives what only the presser should be told. After a vote or an answer, the message itself changes. */
async function act(app: SlackApp, { binding, user, text }: Press): Promise<KnownBlock[] | undefined> {
  if (!app.enabled && binding.action !== "test")
    return say("This channel is turned off in Reins, so nothing was decided.");
  const actor = await actorOfSlackUser(app, user.id);
  if (!actor) {
    const link = linkBlock({ label: "Link your Slack account", url: await offerLink(app, user) });
    return [
      ...say("Reins does not know who you are yet, so nothing was decided. Link your account, then press again."),
      link,
    ];
  }
  if (binding.action === "test") return say(`The buttons work. You vote as ${actor.email}.`);
  await (binding.action === "answer" ? answer(actor, binding.invocationId, text) : vote(app, actor, binding, text));
  return undefined;
}

async function tell(app: SlackApp, press: Press, blocks: KnownBlock[]): Promise<void> {
  try {
    const message = { channel: press.conversation, user: press.user.id, text: "About your press", blocks };
    await (await clientOf(app)).chat.postEphemeral(message);
  } catch (error) {
    log.warn({ channelId: app.id, reason: failureOf(error).reason }, "A press in Slack could not be answered");
  }
}

/**
 * Acts on a press that has been shown to come through this app. Slack never sends a press again, so acknowledge it only
 * if it is `settled`: recorded or refused. Otherwise Slack warns the presser, even where Reins cannot. It never throws.
 */
export async function handlePress(app: SlackApp, press: Press): Promise<{ settled: boolean; told?: Promise<void> }> {
  try {
    const blocks = await act(app, press);
    return { settled: true, told: blocks && tell(app, press, blocks) };
  } catch (err) {
    const settled = isAppError(err) && err.code !== "unavailable";
    if (!settled) log.error({ err }, "A press in Slack failed");
    return { settled, told: tell(app, press, say(isAppError(err) ? err.message : FAILED)) };
  }
}
