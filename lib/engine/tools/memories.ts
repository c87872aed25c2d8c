import { z } from "zod";
import { type Actor, authorOf, requirePermission } from "@/lib/access/actor";
import { clock } from "@/lib/base/clock";
import { applyEdit, editSchema } from "@/lib/base/edit";
import { AppError, invalidInput, notFound } from "@/lib/base/errors";
import { sha256Hex } from "@/lib/base/hash";
import { AGENT_LIMITS } from "@/lib/base/limits/agents";
import { storable } from "@/lib/base/text";
import { findAgent } from "@/lib/catalog/agents/read-agents";
import { currentAuthority } from "@/lib/authority/authority";
import { type ByName, byNameSchema } from "@/lib/catalog/names";
import { db, type Transaction } from "@/lib/db/client";
import type { Memory } from "@/lib/db/generated/client";
import { recordInWorkspace } from "@/lib/journal/change-workspace";
import type { RecordType, WorkspaceEvent } from "@/lib/journal/events/workspace";
import { timeSchema } from "@/lib/base/id-schemas";

export const memoryViewSchema = z.object({
  key: z.string(),
  text: z.string(),
  labels: z.array(z.string()).describe("They mark any session that recalls it."),
  runId: z.string().nullable().describe("The run that wrote it."),
  editedBy: z.string().nullable(),
  updatedAt: timeSchema,
});
export type MemoryView = z.output<typeof memoryViewSchema>;

function toView({ key, text, labels, runId, editedBy, updatedAt }: Memory): MemoryView {
  return { key, text, labels, runId, editedBy, updatedAt: updatedAt.toISOString() };
}

/** What the keys of one end user's notes begin with. */
export const endUserPrefix = (endUserId: string): string => `endUser-${sha256Hex(endUserId).slice(0, 32)}:`;

export const isEndUsersKey = (key: string): boolean => /^endUser-[0-9a-f]{32}:/.test(key);

export async function hasRoomFor(tx: Transaction, agentId: string, key: string): Promise<boolean> {
  return (await tx.memory.count({ where: { agentId, key: { not: key } } })) < AGENT_LIMITS.memories;
}

/** Newest first. */
export async function listMemories(actor: Actor, { name }: ByName): Promise<MemoryView[]> {
  requirePermission(actor, "read");
  const { id } = await findAgent(db(), actor.workspaceId, name);
  return (await db().memory.findMany({ where: { agentId: id }, orderBy: { updatedAt: "desc" } })).map(toView);
}

export const memoryKeySchema = byNameSchema.extend({
  key: z.string().min(1).max(AGENT_LIMITS.memoryKeyChars).transform(storable),
});

export const memoryEditSchema = z.strictObject({
  text: z.string().min(1).max(AGENT_LIMITS.memoryChars).transform(storable),
  clearLabels: z.boolean().default(false).describe("Vouches for the text, so that recalling it marks no session."),
  edit: editSchema,
});

export const saveMemorySchema = memoryKeySchema.extend(memoryEditSchema.shape);

/** The journal gets hashes alone, because a memory is erased with the session that wrote it. */
function eventOf(
  actor: Actor,
  verb: "saved" | "deleted",
  name: string,
  { agentId, key, text, labels }: Memory,
): WorkspaceEvent<RecordType> {
  const state = { keyHash: sha256Hex(key), textHash: sha256Hex(text), labels };
  const target = { kind: "agent", id: agentId, name };
  return {
    type: `memory.${verb}`,
    data: { by: authorOf(actor), target, ...(verb === "deleted" ? { before: state } : { after: state }) },
  };
}

export async function saveMemory(
  actor: Actor,
  { name, key, text: sent, clearLabels, edit }: z.output<typeof saveMemorySchema>,
): Promise<MemoryView> {
  requirePermission(actor, "configure");
  const { workspaceId } = actor;
  const { mask } = await currentAuthority(workspaceId);
  if (mask(key) !== key) throw invalidInput([{ path: "key", message: "This holds a stored secret. Take it out." }]);
  return recordInWorkspace(workspaceId, async ({ tx, record }) => {
    const { id: agentId } = await findAgent(tx, workspaceId, name);
    if (!(await hasRoomFor(tx, agentId, key)))
      throw new AppError("conflict", `An agent can have at most ${AGENT_LIMITS.memories} memories.`);
    const stored = await tx.memory.findUnique({ where: { agentId_key: { agentId, key } }, select: { text: true } });
    // Nobody vouches for a text that they have not seen.
    const { text } = applyEdit(edit, { text: sent }, stored ?? {}, clearLabels ? ["text"] : []) as { text?: string };
    if (text === undefined) throw notFound("That memory");
    const data = {
      text: mask(text),
      editedBy: actor.email,
      updatedAt: clock.date(),
      ...(clearLabels && { labels: [] }),
    };
    const memory = await tx.memory.upsert({
      where: { agentId_key: { agentId, key } },
      create: { workspaceId, agentId, key, labels: [], ...data },
      update: data,
    });
    record(eventOf(actor, "saved", name, memory));
    return toView(memory);
  });
}

export async function deleteMemory(actor: Actor, { name, key }: z.output<typeof memoryKeySchema>): Promise<void> {
  requirePermission(actor, "configure");
  await recordInWorkspace(actor.workspaceId, async ({ tx, record }) => {
    const { id: agentId } = await findAgent(tx, actor.workspaceId, name);
    const memory = await tx.memory.findUnique({ where: { agentId_key: { agentId, key } } });
    if (!memory) throw notFound("That memory");
    await tx.memory.deleteMany({ where: { agentId, key } });
    record(eventOf(actor, "deleted", name, memory));
  });
}
