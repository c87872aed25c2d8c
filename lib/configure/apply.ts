import { z } from "zod";
import { type Actor, authorOf, requirePermission } from "@/lib/access/actor";
import { AppError, invalidInput, isAppError } from "@/lib/base/errors";
import { hashJson } from "@/lib/base/hash";
import { db, type Transaction } from "@/lib/db/client";
import type { Connection } from "@/lib/db/generated/client";
import { flatMapInTurns } from "@/lib/base/turns";
import { changeWorkspace, type WorkspaceChange } from "@/lib/journal/change-workspace";
import { type Change, changeSchema } from "@/lib/catalog/change";
import type { Listings } from "@/lib/catalog/connections/discover";
import { checkToolSchemas } from "./check-tool-schemas";
import type { ConfigEdit } from "./write/edit";
import { type Manifest, manifestSchema, parseConfig } from "@/lib/manifest/manifest";
import { findUnlisted } from "@/lib/manifest/unlisted";
import {
  askAboutFaults,
  askBriefly,
  discoverChanged,
  findSettled,
  requireStillSettled,
  wouldHold,
} from "./ask-servers";
import { refreshPins } from "./write/refresh-pins";
import { hashOfLoosenings, listLoosenings } from "./review/list-loosenings";
import { holdIfLooser, putEdit, type Reviewed, tryEdit } from "./review/put-edit";

export const appliedSchema = z.object({
  dryRun: z.boolean(),
  changes: z.array(changeSchema).describe("One for each thing that the manifest names."),
  held: z
    .array(z.string())
    .describe("Changed and new tools of its connections, which wait until someone accepts them."),
  unchecked: z
    .array(z.object({ connection: z.string(), reason: z.string() }))
    .optional()
    .describe(
      "Connections that it leaves at their server, and whose tools could not be listed. They keep those they had.",
    ),
  loosenings: z.array(z.string()).describe("In a dry run, why it would wait for a second person."),
  unlisted: z
    .array(z.object({ kind: z.string(), name: z.string() }))
    .optional()
    .describe("In a dry run, what the workspace has and the manifest lacks. Applying deletes none of it."),
  hash: z.string().describe("Of the changes. Send a dry run's back, to apply exactly those or nothing."),
});

export type Applied = z.output<typeof appliedSchema>;

class DryRunOver extends Error {
  readonly applied: Applied;

  constructor(applied: Applied) {
    super("The dry run is over.");
    this.applied = applied;
  }
}

/** Of each part, and then of those hashes, since the whole may be many megabytes. */
async function hashOf({ changes, loosenings }: Reviewed): Promise<string> {
  const hashes = await flatMapInTurns(changes, (change) => [hashJson(change)]);
  return hashJson([...hashes, await hashOfLoosenings(loosenings)]);
}

async function heldTools(tx: Transaction, workspaceId: string, { connections }: Manifest): Promise<string[]> {
  const connection = { workspaceId, name: { in: connections.map(({ name }) => name) } };
  const pins = await tx.toolPin.findMany({
    where: { connection, offered: { not: null }, missing: false },
    select: { name: true, connection: { select: { name: true } } },
  });
  return pins.map((pin) => `${pin.connection.name}.${pin.name}`).toSorted();
}

interface ApplyOptions {
  dryRun?: boolean;
  hash?: string;
}

/**
 * Creates or replaces what a manifest names, all or nothing. A dry run does all the same work and rolls it back. The
 * servers of connections that it leaves as they are get asked only afterwards, so that none can hold up a tightening.
 */
export async function applyManifest(actor: Actor, input: unknown, options: ApplyOptions = {}): Promise<Applied> {
  requirePermission(actor, "configure");
  const { workspaceId } = actor;
  await checkToolSchemas(input);
  const manifest = parseConfig(manifestSchema, input);
  const settled = await findSettled(workspaceId, manifest);
  const listings = await discoverChanged(workspaceId, manifest, settled);
  let applied: Applied;
  try {
    applied = await write(actor, { ...manifest, listings }, settled, options);
  } catch (error) {
    if (!isAppError(error) || error.code !== "invalid") throw error;
    const answers = await askAboutFaults(settled, error);
    if (answers.length === 0) throw error;
    return write(actor, { ...manifest, listings: [...listings, ...answers] }, settled, options);
  }
  return settled.length > 0 ? withRecheck(actor, manifest, settled, applied) : applied;
}

function write(
  actor: Actor,
  edit: Manifest & { listings: Listings },
  settled: Connection[],
  { dryRun = false, hash: previewed }: ApplyOptions,
): Promise<Applied> {
  const { workspaceId } = actor;
  return changeWorkspace(workspaceId, async (change) => {
    await requireStillSettled(change.tx, settled);
    const reviewed = await tryEdit(change, actor, edit);
    const hash = await hashOf(reviewed);
    if (previewed !== undefined && previewed !== hash) {
      throw new AppError(
        "conflict",
        "The workspace has changed since the preview, so nothing was applied. Preview it again.",
      );
    }
    if (!dryRun) holdIfLooser(actor, edit, reviewed);
    const loosenings = await listLoosenings(reviewed.loosenings);
    const applied = { dryRun, ...reviewed, loosenings, held: await heldTools(change.tx, workspaceId, edit), hash };
    if (dryRun) throw new DryRunOver({ ...applied, unlisted: await findUnlisted(change.tx, workspaceId, edit) });
    return applied;
  }).catch((error: unknown) => {
    if (error instanceof DryRunOver) return error.applied;
    throw error;
  });
}

async function withRecheck(
  actor: Actor,
  manifest: Manifest,
  settled: Connection[],
  applied: Applied,
): Promise<Applied> {
  async function refresh({ id }: Connection): Promise<string[]> {
    const saved = await db().connection.findUnique({ where: { id } });
    if (saved) await refreshPins(saved, authorOf(actor));
    return [];
  }
  const { answers, unchecked } = await askBriefly(settled, applied.dryRun ? wouldHold : refresh);
  const held = applied.dryRun
    ? [...new Set([...applied.held, ...answers])].toSorted()
    : await heldTools(db(), actor.workspaceId, manifest);
  return { ...applied, held, ...(unchecked.length > 0 && { unchecked }) };
}

/** Saves one thing from a form or a route as a manifest would, and names its faults from the thing itself. */
export async function putOne(change: WorkspaceChange, actor: Actor, edit: ConfigEdit): Promise<Change> {
  try {
    const [saved] = await putEdit(change, actor, edit);
    if (!saved) throw new Error("The manifest named nothing.");
    return saved;
  } catch (error) {
    if (!isAppError(error) || error.issues.length === 0) throw error;
    throw invalidInput(error.issues.map(({ path, message }) => ({ path: path.replace(/^\w+\[0\]\.?/, ""), message })));
  }
}
