import { z } from "zod";
import { type Actor, authorOf } from "@/lib/access/actor";
import { AppError, invalidInput } from "@/lib/base/errors";
import { isJsonObject, type JsonObject } from "@/lib/base/json";
import { circumstancesOf, reviewApproval, termsFor } from "@/lib/gate/approval";
import { isFrozen } from "@/lib/gate/call";
import { freeze, toolOf } from "@/lib/gate/freeze";
import { close, current } from "@/lib/gate/gate";
import { judgeCall } from "@/lib/gate/judge-call";
import { reasonFor } from "@/lib/policy/judge";
import { mayVote } from "@/lib/policy/terms";
import { type ApprovalView, viewOfCard } from "../queries/approvals";
import { idSchema } from "../queries/ids";
import { addVote, inputHashSchema, noteSchema, onCard } from "./on-card";

export const editSchema = z.strictObject({
  inputHash: inputHashSchema,
  // Not z.record, which would drop keys: the gate refuses what it cannot take whole.
  arguments: z.unknown().refine(isJsonObject, "Give the arguments as an object.").meta({ type: "object" }) as z.ZodType<
    JsonObject,
    JsonObject
  >,
  note: noteSchema.optional().describe("The model is told this, with the new arguments."),
});

export const editApprovalSchema = editSchema.extend({ approvalId: idSchema });

const refuse = (message: string): AppError => invalidInput([{ path: "arguments", message }]);

/** Withdraws a waiting call and freezes another in its place, which carries the editor's vote and no other. */
export function editApproval(actor: Actor, input: z.output<typeof editApprovalSchema>): Promise<ApprovalView> {
  return onCard(actor, input, async (draft, { call: old, voter }) => {
    if (old.origin.kind === "probe")
      throw refuse("A criterion's probe was fixed when the run started, and cannot be edited.");
    const tool = toolOf(draft, old);
    if ("withdrawn" in tool) throw new AppError("conflict", tool.withdrawn);
    close(draft, old, "withdrawn", "A person edited it.");
    const origin = { kind: "edit", of: old.id, by: authorOf(actor), note: input.note?.trim() || undefined } as const;
    const call = freeze(draft, { origin, name: old.tool, rawArguments: JSON.stringify(input.arguments) });
    if (!isFrozen(call)) throw refuse(call.reason ?? "They are not valid.");
    const { event } = await judgeCall(draft, call, tool);
    if (event.verdict === "deny") throw refuse(reasonFor(event));
    draft.add("call.judged", event);
    const terms = termsFor(draft, call, event);
    const approval = reviewApproval(draft, call, terms);
    if (mayVote(terms, voter, circumstancesOf(draft, approval))) addVote(draft, actor, call, "approve");
    reviewApproval(draft, call, terms);
    return viewOfCard(draft, current(draft, call));
  });
}
