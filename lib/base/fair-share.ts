import { AsyncLocalStorage } from "node:async_hooks";
import { processWide } from "./process-wide";

/** For work that is no workspace's, such as claiming runs or finding out who is asking. It has a share of its own. */
export const INSTALL = "";

const payer = processWide("fairShare", () => new AsyncLocalStorage<{ workspaceId: string }>());

/** Whose share of connections and CPU the present work uses. It is never a ground for access. */
export function currentShare(): string {
  return payer.getStore()?.workspaceId ?? INSTALL;
}

/** Counts `work`, and all that it starts, against this workspace's share. */
export function inShareOf<Result>(workspaceId: string | undefined, work: () => Result): Result {
  return payer.run({ workspaceId: workspaceId ?? INSTALL }, work);
}

/** For what serves every workspace, and so must not queue behind the one that happened to start it. */
export function inInstallShare<Result>(work: () => Result): Result {
  return inShareOf(INSTALL, work);
}

/**
 * For a page, which nothing can wrap. Called before a function's first `await`, it holds for the rest of its caller
 * too, once the returned function has been told the workspace.
 */
export function enterShare(): (workspaceId: string) => void {
  const share = { workspaceId: currentShare() };
  payer.enterWith(share);
  return (workspaceId) => void (share.workspaceId = workspaceId);
}
