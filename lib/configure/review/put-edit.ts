import { type Actor, can, requirePermission } from "@/lib/access/actor";
import { AppError } from "@/lib/base/errors";
import { type WorkspaceChange, Withheld } from "@/lib/journal/change-workspace";
import type { Change } from "@/lib/catalog/change";
import { type ConfigEdit, writeEdit } from "../write/edit";
import { looseningsBetween } from "./loosenings";
import { loadPermitted, loadSettings } from "./permitted";
import { isOwnersAlone, madeAmong, propose } from "./stored-proposal";

export interface Reviewed {
  changes: Change[];
  /** Why it needs a second person. Empty if it does not. */
  loosenings: string[];
}

/** Writes an edit, and compares what the workspace lets through before and after. Only for a change that `holdIfLooser` or a rollback ends. */
export async function tryEdit(change: WorkspaceChange, actor: Actor, edit: ConfigEdit): Promise<Reviewed> {
  const { tx } = change;
  const { workspaceId } = actor;
  const { reviewLoosening } = await loadSettings(tx, workspaceId);
  const before = reviewLoosening || !can(actor, "loosen") ? await loadPermitted(tx, workspaceId) : undefined;
  const changes = await writeEdit(change, actor, edit);
  const changed = changes.some(({ action }) => action !== "unchanged");
  const loosenings = before && changed ? await looseningsBetween(before, await loadPermitted(tx, workspaceId)) : [];
  // Where owners review each other, a builder may put a loosening of their policy to them too.
  if (isOwnersAlone(changes) && !(reviewLoosening && loosenings.length > 0)) requirePermission(actor, "loosen");
  // Messages carry arguments out of Reins, and a Slack app carries votes in.
  if (madeAmong(changes).some(({ kind }) => kind === "channel") && !can(actor, "administer"))
    throw new AppError("forbidden", "Only an owner, in person or with a personal token, can add or change a channel.");
  return { changes, loosenings };
}

export function holdIfLooser(actor: Actor, edit: ConfigEdit, { changes, loosenings }: Reviewed): void {
  if (loosenings.length > 0) throw new Withheld((change) => propose(change, actor, { edit, changes, loosenings }));
}

/**
 * The one way for a use case to write configuration. An edit that loosens is undone with all else in its change, and
 * kept as a proposal, unless it is an owner's own.
 */
export async function putEdit(change: WorkspaceChange, actor: Actor, edit: ConfigEdit): Promise<Change[]> {
  const reviewed = await tryEdit(change, actor, edit);
  holdIfLooser(actor, edit, reviewed);
  return reviewed.changes;
}
