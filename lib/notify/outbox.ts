import { currentAuthority } from "@/lib/authority/authority";
import { clock } from "@/lib/base/clock";
import { newId } from "@/lib/base/ids";
import type { JsonObject } from "@/lib/base/json";
import { NOTIFY_LIMITS } from "@/lib/base/limits/notify";
import { log } from "@/lib/base/log";
import { HALT_NOTICE } from "@/lib/budgets/scope";
import type { Authority } from "@/lib/catalog/authority-types";
import { channelsOf, type ChannelView } from "@/lib/catalog/channels/channel-config";
import { isOptIn } from "@/lib/catalog/channels/events";
import { targetOf, triggerConfigOf } from "@/lib/catalog/triggers/trigger-config";
import { db, type Transaction } from "@/lib/db/client";
import type { Delivery, Notice, Trigger } from "@/lib/db/generated/client";
import type { Voter } from "@/lib/policy/types";
import type { BudgetWarning } from "./budget-warning";
import { getsDefaultMail } from "./channels";
import { isRouted, type Topic, topicOf, wants } from "./routing";
import { loadSubject, ownersOf, recipientsOf } from "./subject";
import { keepersOf } from "./trigger-failure";

type Destination = Pick<Delivery, "channelId" | "channelName"> & { recipient?: string };
type Occasion = Pick<Delivery, "workspaceId" | "event" | "createdAt"> &
  Partial<Pick<Delivery, "runId" | "subjectId" | "data">>;

export function destinationOf(channel: ChannelView | undefined): Destination {
  return { channelId: channel?.id ?? null, channelName: channel?.name ?? "Email" };
}

async function queueDeliveries(tx: Transaction, occasion: Occasion, destinations: Destination[]): Promise<void> {
  if (destinations.length === 0) return;
  const rows = destinations.map((destination) => ({
    id: newId("dlv"),
    ...occasion,
    ...destination,
    status: "pending",
    dueAt: clock.date(),
  }));
  await tx.delivery.createMany({ data: rows });
}

/** Sends an event that is not about a run to the webhooks that take every event, if `tx` commits. It is not masked. */
export async function queueWebhookEvent(
  tx: Transaction,
  workspaceId: string,
  event: { type: `${string}.${string}`; data: JsonObject },
): Promise<void> {
  const webhooks = (await channelsOf(tx, workspaceId)).filter(
    (channel) => channel.kind === "webhook" && wants(channel, event.type) && isRouted(channel, {}),
  );
  const occasion = { workspaceId, event: event.type, data: JSON.stringify(event.data), createdAt: clock.date() };
  await queueDeliveries(tx, occasion, webhooks.map(destinationOf));
}

async function destinationsFor(
  workspaceId: string,
  event: string,
  findTopic: () => Topic | Promise<Topic>,
  findRecipients: (authority: Authority) => Voter[] | Promise<Voter[]>,
): Promise<Destination[]> {
  const channels = await channelsOf(db(), workspaceId);
  const topic = channels.some(({ agents, tags }) => agents ?? tags) ? await findTopic() : {};
  const hears = (channel: ChannelView): boolean => wants(channel, event) && isRouted(channel, topic);
  const shared = channels.filter((channel) => channel.kind !== "email" && hears(channel)).map(destinationOf);
  const email = channels.find(({ kind }) => kind === "email");
  const mails = email ? hears(email) : !isOptIn(event) && (await getsDefaultMail(workspaceId));
  const people = mails ? await findRecipients(await currentAuthority(workspaceId)) : [];
  return [...shared, ...people.map((person) => ({ ...destinationOf(email), recipient: person.email }))];
}

/** Keeps why a trigger could not start its run, and tells its owner, unless that was its last error too. */
export async function reportTriggerFailure(trigger: Trigger, lastError: string): Promise<void> {
  const { id, workspaceId } = trigger;
  const event = "trigger.failed";
  const destinations = await destinationsFor(
    workspaceId,
    event,
    () => ({ agents: [targetOf(triggerConfigOf(trigger))] }),
    (authority) => keepersOf(trigger, authority),
  );
  await db().$transaction(async (tx) => {
    const where = { id, OR: [{ lastError: null }, { lastError: { not: lastError } }] };
    const { count } = await tx.trigger.updateMany({ where, data: { lastError } });
    if (count === 1)
      await queueDeliveries(tx, { workspaceId, event, subjectId: id, createdAt: clock.date() }, destinations);
  });
}

/**
 * Tells the channels and the owners. `isFirst` runs in the transaction that queues the messages: it notes that this
 * warning has been given, and says whether it is new.
 */
export async function sendBudgetWarning(
  workspaceId: string,
  warning: BudgetWarning,
  isFirst: (tx: Transaction) => Promise<boolean>,
): Promise<void> {
  const event = "budget.warning";
  const topic = { agents: warning.agent === undefined ? [] : [warning.agent] };
  const destinations = await destinationsFor(workspaceId, event, () => topic, ownersOf);
  const occasion = { workspaceId, event, runId: warning.runId, data: JSON.stringify(warning), createdAt: clock.date() };
  await db().$transaction(async (tx) => {
    if (await isFirst(tx)) await queueDeliveries(tx, occasion, destinations);
  });
}

async function fanOut(notice: Notice): Promise<void> {
  const { id, workspaceId, kind: event, runId, subjectId, createdAt } = notice;
  const destinations = await destinationsFor(
    workspaceId,
    event,
    () => topicOf(notice),
    async (authority) => {
      const subject = await loadSubject(event, notice);
      return subject ? recipientsOf(subject, authority) : [];
    },
  );
  await db().$transaction(async (tx) => {
    // Of the workers that race for a notice, only the one that deletes it queues anything.
    const { count } = await tx.notice.deleteMany({ where: { id } });
    if (count === 1) await queueDeliveries(tx, { workspaceId, event, runId, subjectId, createdAt }, destinations);
  });
}

export async function workspacesWithNotices(): Promise<string[]> {
  const groups = await db().notice.groupBy({ by: ["workspaceId"], where: { kind: { not: HALT_NOTICE } } });
  return groups.map(({ workspaceId }) => workspaceId);
}

/**
 * Turns the waiting notices of one workspace, or of all, into deliveries. One that fails stays for next time, and holds
 * up no other. It stops early if `afterBatch` gives false.
 */
export async function drainNotices(workspaceId?: string, afterBatch?: () => Promise<boolean>): Promise<void> {
  for (let after = ""; ; ) {
    const notices = await db().notice.findMany({
      where: { workspaceId, id: { gt: after }, kind: { not: HALT_NOTICE } },
      orderBy: { id: "asc" },
      take: NOTIFY_LIMITS.noticeBatch,
    });
    for (const notice of notices) {
      await fanOut(notice).catch((err: unknown) =>
        log.warn({ err, notice: notice.id }, "A notice could not be queued"),
      );
      after = notice.id;
    }
    if ((await afterBatch?.()) === false || notices.length < NOTIFY_LIMITS.noticeBatch) return;
  }
}
