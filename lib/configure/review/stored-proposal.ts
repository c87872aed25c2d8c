import { type Actor, authorOf } from "@/lib/access/actor";
import { deleteSecrets, readSecrets, replaceSecrets } from "@/lib/access/secrets";
import { clock } from "@/lib/base/clock";
import { AppError } from "@/lib/base/errors";
import { hashJson } from "@/lib/base/hash";
import { newId } from "@/lib/base/ids";
import { newKey } from "@/lib/base/keys";
import { POLICY_LIMITS } from "@/lib/base/limits/policy";
import { decryptSecret, encryptSecret, keyIdOf } from "@/lib/base/secrets/cipher";
import { settings } from "@/lib/base/settings";
import type { CredentialChange } from "@/lib/catalog/credentials";
import type { Transaction } from "@/lib/db/client";
import type { Proposal } from "@/lib/db/generated/client";
import type { WorkspaceChange } from "@/lib/journal/change-workspace";
import { asJson, type Change } from "@/lib/catalog/change";
import type { ConfigEdit } from "../write/edit";
import { WORKSPACE_POLICY } from "@/lib/catalog/names";
import { hashOfLoosenings, isListedWhole, listLoosenings } from "./list-loosenings";

const QUOTED_LOOSENINGS = 3;

/** Tells the caller that nothing was applied, and where the change waits. */
export class Proposed extends AppError {
  readonly proposalId: string;

  constructor(proposalId: string, loosenings: string[]) {
    const more = loosenings.length - QUOTED_LOOSENINGS;
    const reasons = [...loosenings.slice(0, QUOTED_LOOSENINGS), ...(more > 0 ? [`And ${more} more.`] : [])].join(" ");
    super(
      "proposed",
      `This change needs a second person. ${reasons} It applies when they approve it at ${settings().url}/proposals#${proposalId}`,
    );
    this.proposalId = proposalId;
  }
}

export const madeAmong = (changes: Change[]): Change[] => changes.filter(({ action }) => action !== "unchanged");

export function isOwnersAlone(changes: Change[]): boolean {
  return madeAmong(changes).some(({ kind, name }) => kind === "policy" && name === WORKSPACE_POLICY);
}

/** Without what it left unchanged, which approving must not put back if someone changes it meanwhile. */
function onlyMade(edit: ConfigEdit, made: Change[]): ConfigEdit {
  const names = new Set(made.map(({ kind, name }) => `${kind} ${name}`));
  const among = <Item extends { name: string }>(kind: Change["kind"], items: Item[] = []): Item[] =>
    items.filter(({ name }) => names.has(`${kind} ${name}`));
  return {
    ...edit,
    providers: among("provider", edit.providers),
    connections: among("connection", edit.connections),
    policies: among("policy", edit.policies),
    skills: among("skill", edit.skills),
    agents: among("agent", edit.agents),
    workflows: among("workflow", edit.workflows),
    triggers: among("trigger", edit.triggers),
    channels: among("channel", edit.channels),
  };
}

/** An edit that waits. */
interface HeldEdit extends ConfigEdit {
  /** `hashOfReplaced` when it was proposed. The difference that people see cannot tell one secret from another. */
  replaced?: string;
  /** `hashOfLoosenings` when it was proposed, if they were too many to list. */
  loosened?: string;
}

function findOwner(tx: Transaction, workspaceId: string, { kind, name }: Change): Promise<{ id: string } | null> {
  const query = { where: { workspaceId, name }, select: { id: true } };
  if (kind === "provider") return tx.provider.findFirst(query);
  if (kind === "channel") return tx.channel.findFirst(query);
  return kind === "connection" ? tx.connection.findFirst(query) : tx.trigger.findFirst(query);
}

/** Of the stored secrets to which these changes give a new value. */
export async function hashOfReplaced(tx: Transaction, workspaceId: string, changes: Change[]): Promise<string> {
  const values: (string | null)[] = [];
  for (const change of changes) {
    const { secrets } = (change.after ?? {}) as CredentialChange["after"];
    const owner = secrets && (await findOwner(tx, workspaceId, change));
    if (!owner) continue;
    const stored = await readSecrets(tx, { workspaceId, ownerId: owner.id });
    for (const [name, state] of Object.entries(secrets)) if (state === "new value") values.push(stored[name] ?? null);
  }
  return hashJson(values);
}

const placeOf = ({ workspaceId, id }: Pick<Proposal, "workspaceId" | "id">): Parameters<typeof encryptSecret>[1] => ({
  workspaceId,
  ownerId: id,
  name: "edit",
});

/** An edit may carry credentials. Its own key is a stored secret, so rotating the install's key covers it. */
async function seal(tx: Transaction, row: Pick<Proposal, "workspaceId" | "id">, edit: HeldEdit): Promise<string> {
  const key = newKey();
  await replaceSecrets(tx, placeOf(row), { key: key.toString("base64") });
  return Buffer.from(encryptSecret(key, placeOf(row), JSON.stringify(edit)).ciphertext).toString("base64");
}

export async function editOf(tx: Transaction, row: Proposal): Promise<HeldEdit> {
  const secrets = await readSecrets(tx, placeOf(row));
  if (!secrets.key) return JSON.parse(row.edit) as ConfigEdit;
  const key = Buffer.from(secrets.key, "base64");
  const sealed = { keyId: keyIdOf(key), ciphertext: Buffer.from(row.edit, "base64") };
  return JSON.parse(decryptSecret(key, { ...placeOf(row), ...sealed })) as HeldEdit;
}

export async function deleteProposal(tx: Transaction, row: Proposal): Promise<void> {
  await tx.proposal.delete({ where: { id: row.id } });
  await deleteSecrets(tx, placeOf(row));
}

/** Replaces this member's earlier proposal on the same things with a new id, so that nobody approves what they never saw. */
export async function propose(
  { tx, record }: WorkspaceChange,
  actor: Actor,
  { edit, changes, loosenings }: { edit: ConfigEdit; changes: Change[]; loosenings: string[] },
): Promise<Proposed> {
  const { workspaceId, memberId: proposerId } = actor;
  const made = madeAmong(changes);
  const named = made
    .map(({ kind, name, action }) => `the ${action === "restored" ? "archived " : ""}${kind} ${name}`)
    .join(", ");
  const subject = edit.acceptance ? `the tool ${edit.acceptance.connection}.${edit.acceptance.name}` : named;
  for (const row of await tx.proposal.findMany({ where: { workspaceId, subject, proposerId } }))
    await deleteProposal(tx, row);
  if ((await tx.proposal.count({ where: { workspaceId } })) >= POLICY_LIMITS.proposals) {
    throw new AppError(
      "conflict",
      `${POLICY_LIMITS.proposals} proposals are waiting already. Decide some of them first.`,
    );
  }
  const id = newId("prop");
  const replaced = await hashOfReplaced(tx, workspaceId, made);
  const listed = await listLoosenings(loosenings);
  const loosened = isListedWhole(loosenings) ? undefined : await hashOfLoosenings(loosenings);
  await tx.proposal.create({
    data: {
      id,
      workspaceId,
      subject,
      edit: await seal(tx, { workspaceId, id }, { ...onlyMade(edit, made), replaced, loosened }),
      changes: JSON.stringify(made),
      loosenings: listed,
      proposerId,
      proposedBy: actor.email,
      createdAt: clock.date(),
    },
  });
  const target = { kind: "proposal", id, name: subject };
  record({
    type: "proposal.made",
    data: { by: authorOf(actor), target, after: asJson({ changes: made, loosenings: listed }) },
  });
  return new Proposed(id, loosenings);
}
