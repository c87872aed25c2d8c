import { clock } from "@/lib/base/clock";
import { AppError } from "@/lib/base/errors";
import type { Authority } from "@/lib/catalog/authority-types";
import { openCurrentRun } from "@/lib/engine/act-on-run";
import { commit } from "@/lib/engine/commit";
import { newRun } from "@/lib/engine/create";
import { isBudgeted, reserveBudget, tokenStop } from "@/lib/engine/loop/budget";
import type { OpenRun } from "@/lib/engine/open";
import { RelatedRuns } from "@/lib/engine/related-runs";
import { answerWith } from "@/lib/gate/queries";
import { foldJournal } from "@/lib/state/fold";
import type { RunState } from "@/lib/state/run-state";
import { agentIn, type Client, scopeIn } from "../client";

/** The run that the client's next request would begin. It is never stored. */
function nextRun(authority: Authority, client: Client): OpenRun {
  const { workspaceId } = client;
  const details = { origin: { kind: "gateway" }, requester: { memberId: "", email: "" }, input: "" } as const;
  const { id, created } = newRun(agentIn(authority, client), details);
  const state = foldJournal(id, [{ seq: 1, at: clock.now(), type: "run.created", data: created }]);
  const related = new RelatedRuns(workspaceId);
  return {
    workspaceId,
    state,
    hash: "",
    chars: 0,
    journalChars: 0,
    authority,
    scope: scopeIn(authority, client),
    related,
  };
}

/** Refuses a free request while a budget has no room for one that costs this much. It records and reserves nothing. */
export async function refuseIfSpent(
  authority: Authority,
  client: Client,
  current: RunState | undefined,
  maxCostUsd: () => number | null,
): Promise<void> {
  if (!isBudgeted(authority, agentIn(authority, client))) return;
  const run = current ? await openCurrentRun(client.workspaceId, current.id) : nextRun(authority, client);
  const looked = await commit(run, async (unit, queries) => {
    const noRoom =
      (await answerWith(queries, tokenStop(unit))) ??
      (await answerWith(queries, reserveBudget(unit, { maxCostUsd }, { dryRun: true })));
    // What other requests have only set aside is not spent.
    if (noRoom && !("heldBy" in noRoom && noRoom.heldBy === "reserves"))
      throw new AppError("forbidden", noRoom.reason ?? "");
  });
  if (looked.result !== "ok") throw new AppError("unavailable", "The budget could not be checked. Try again.");
}
