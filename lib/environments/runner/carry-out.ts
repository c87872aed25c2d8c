import { clock } from "@/lib/base/clock";
import { messageOf } from "@/lib/base/errors";
import { isDiskFull } from "@/lib/base/full-disk";
import { hashJson } from "@/lib/base/hash";
import { LINK_LIMITS } from "@/lib/base/limits/runners";
import { shorten } from "@/lib/base/text";
import type { Ledger, RunnerReport } from "./ledger";
import type { Permit, RunnerResult } from "./protocol";
import type { PermittedCall, Toolbox } from "./toolbox";

export interface Workplace extends Pick<PermittedCall, "signal" | "onOutput" | "workspaceId"> {
  ledger: Ledger;
  toolbox: Toolbox;
  /** When the poll that brought the permit was sent. */
  polledAt: number;
  /** Aborts when the runner stops without waiting for its calls. */
  stopping: AbortSignal;
}

/** The result of an attempt: from the ledger if that has one, and otherwise by running it, if it never started. */
export async function carryOut(permit: Permit, place: Workplace): Promise<RunnerReport> {
  const { ledger } = place;
  const attempt = { invocationId: permit.invocationId, attempt: permit.attempt };
  const finished = ledger.reportOf(attempt);
  if (finished) return finished;
  try {
    if (!ledger.start(attempt)) {
      return { ...attempt, result: { status: "unknown", text: "The runner died while this call was under way." } };
    }
  } catch (error) {
    if (!isDiskFull(error)) throw error;
    const text = "The runner's disk is full, so the call was not started.";
    const refusal: RunnerReport = { ...attempt, result: { status: "not_sent", text } };
    ledger.finish(refusal);
    return refusal;
  }
  const result = await resultOf(permit, place);
  const report = { ...attempt, result: { ...result, text: shorten(result.text, LINK_LIMITS.resultChars) } };
  ledger.finish(report);
  return report;
}

async function resultOf(permit: Permit, place: Workplace): Promise<RunnerResult> {
  const { frozen, tool } = permit;
  const { toolbox, workspaceId, signal, onOutput } = place;
  const sendBy = place.polledAt + permit.startWithinMs;
  if (permit.ledgerId !== place.ledger.id) {
    return { status: "unknown", text: "This call went to the runner before it moved or lost its ledger." };
  }
  if (hashJson(frozen) !== permit.inputHash || frozen.runner !== permit.runnerId || frozen.workspace !== workspaceId) {
    return { status: "failed", text: "The runner refused this call, because it is not the one that was authorized." };
  }
  if (!tool) return { status: "not_sent", text: "The call was withdrawn before the runner started it." };
  if (clock.now() > sendBy) return { status: "not_sent", text: "The call did not reach the runner in time." };
  const { folder } = toolbox.offer();
  if (frozen.folder && frozen.folder !== folder) {
    return { status: "stale", text: `This call was for the folder ${frozen.folder}, which the runner no longer has.` };
  }
  const { invocationId, expect, session } = permit;
  const call = { ...tool, invocationId, workspaceId, arguments: frozen.arguments, sendBy, expect, signal, onOutput };
  const files = permit.files?.map((data) => Buffer.from(data, "base64"));
  const result = await toolbox
    .perform({ ...call, session, files })
    .catch((error: unknown): RunnerResult => ({ status: "failed", text: messageOf(error) }));
  // Nobody chose to end this call, so a person must look at how far it got before it is tried again.
  const cutShort = place.stopping.aborted && result.status === "failed";
  return cutShort
    ? { ...result, status: "unknown", text: `The runner was stopped while this call was under way.\n${result.text}` }
    : result;
}
