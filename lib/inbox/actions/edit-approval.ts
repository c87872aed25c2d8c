import { z } from "zod";
import { type Actor, authorOf } from "@/lib/access/actor";
import { AppError, invalidInput } from "@/lib/base/errors";
import { idSchema } from "@/lib/base/id-schemas";
import { isJsonObject, type JsonObject } from "@/lib/base/json";
import type { LiveTool } from "@/lib/catalog/authority-types";
import type { Waker } from "@/lib/engine/wake";
import { reviewApproval } from "@/lib/gate/approval";
import { freeze, toolOf } from "@/lib/gate/freeze";
import { close, current } from "@/lib/gate/gate";
import { judgeCall, SESSION_TOO_LARGE } from "@/lib/gate/judge-call";
import { editMovesTarget } from "@/lib/gate/preflight";
import { answerWith } from "@/lib/gate/queries";
import { reasonFor, winnerOf } from "@/lib/policy/reason";
import { mayVote } from "@/lib/policy/terms";
import { isDeniedUntried } from "@/lib/policy/sql";
import { awaitsTrial } from "@/lib/state/sql-trial";
import { awaitsPreview, type FrozenCall, isFrozen } from "@/lib/state/call";
import { unshownRepeats } from "@/lib/state/repeats";
import { circumstancesOf, termsFor } from "@/lib/state/terms";
import { type ApprovalView, viewOfApproval } from "../queries/approvals";
import { addVote, inputHashSchema, noteSchema, onApproval } from "./on-approval";

export const editSchema = z.strictObject({
  inputHash: inputHashSchema,
  // Not z.record, which would drop keys: the gate refuses what it cannot take whole.
  arguments: z.unknown().refine(isJsonObject, "Give the arguments as an object.").meta({ type: "object" }) as z.ZodType<
    JsonObject,
    JsonObject
  >,
  note: noteSchema.optional().describe("The model is told this, with the new arguments."),
  previewFirst: z
    .boolean()
    .optional()
    .describe("Casts no vote if the edit gets a preview of its own. An edit to another file never carries one."),
});

export const editApprovalSchema = editSchema.extend({ approvalId: idSchema });

const refuse = (message: string): AppError => invalidInput([{ path: "arguments", message }]);

/** Whether the edit must show its own preview before anyone, its editor included, votes on it. */
function needsPreview(tool: LiveTool, old: FrozenCall, input: z.output<typeof editSchema>): boolean {
  // Else a second edit would carry a vote on a target that no card has shown.
  if (awaitsPreview(old)) return true;
  // Another statement changes other rows.
  if (tool.kind === "sql") return true;
  const moved = editMovesTarget(tool, old.frozen.arguments, input.arguments);
  // A precheck shows the same record for as long as it is the target. A runner's preview shows the change itself.
  if (tool.precheck) return moved && input.previewFirst === true;
  return tool.preview !== undefined && (moved || input.previewFirst === true);
}

/** Withdraws a waiting call and freezes another in its place, which carries no vote but the editor's. */
export function editApproval(actor: Actor & Waker, input: z.output<typeof editApprovalSchema>): Promise<ApprovalView> {
  return onApproval(actor, input, async (unit, { call: old, voter }, queries) => {
    if (old.origin.kind === "apply") throw refuse(`${old.tool} cannot be edited. Send it back with a note.`);
    if (old.origin.kind === "probe")
      throw refuse("A completion check was fixed when the run started, and cannot be edited.");
    const tool = toolOf(unit, old);
    if ("withdrawn" in tool) throw new AppError("conflict", tool.withdrawn);
    close(unit, old, "withdrawn", "A person edited it.");
    const previewFirst = needsPreview(tool, old, input) || undefined;
    const note = input.note?.trim() || undefined;
    const origin = { kind: "edit", of: old.id, by: authorOf(actor), note, previewFirst } as const;
    const call = freeze(unit, { origin, name: old.tool, rawArguments: JSON.stringify(input.arguments) });
    if (!isFrozen(call)) throw refuse(call.reason);
    // Its own facts are read, and its judges asked, by the loop. The old call's facts can already refuse it.
    const judged = await answerWith(queries, judgeCall(unit, { ...call, dependents: old.dependents }, tool));
    if (!judged) throw refuse(SESSION_TOO_LARGE);
    const { event, question } = judged;
    const [untried, unprepared] = [awaitsTrial(call), Boolean(event.facts ?? question)];
    const denied = untried ? isDeniedUntried(event) : event.verdict === "deny";
    if (denied && !(unprepared && winnerOf(event)?.error)) throw refuse(reasonFor(event));
    if (!unprepared) unit.add("call.judged", event);
    // Until its verdict is final, it has the terms of the call that it replaces.
    const terms = termsFor(unit, call, untried || unprepared ? { ...event, terms: undefined } : event);
    reviewApproval(unit, call, terms);
    const isSeen = !previewFirst && unshownRepeats(event, old.judgement).length === 0;
    if (isSeen && mayVote(terms, voter, circumstancesOf(unit, call))) addVote(unit, actor, call, "approve");
    reviewApproval(unit, call, terms);
    return viewOfApproval(unit, current(unit, call));
  });
}
