import { refresh } from "next/cache";
import { unstable_rethrow } from "next/navigation";
import { z, type ZodType } from "zod";
import { webScheduler } from "@/app/_server/scheduler";
import type { Actor } from "@/lib/access/actor";
import { submitOnce } from "@/lib/access/submissions";
import type { Viewer } from "@/lib/access/viewer";
import { AppError, type FieldIssue, parseInput } from "@/lib/base/errors";
import { inTurnOf } from "@/lib/base/turns";
import type { Waker } from "@/lib/engine/wake";
import { type Failure, failureOf } from "./failure";
import { currentViewer, requireViewer } from "./session";

export type ActionResult<Value> =
  { ok: true; value: Value } | { ok: false; code: Failure["code"]; message: string; issues: FieldIssue[] };

export type ServerAction<Input, Value> = (input: Input) => Promise<ActionResult<Value>>;

/** `useAction` passes it after the input, and keeps it the same until an answer has arrived. */
export type SubmissionKey = string & { readonly brand: "SubmissionKey" };

/** `spendsKey` tells the browser that the outcome is settled, so that whatever it sends next is a new submission. */
export type CreatingAction<Input, Value> = (
  input: Input,
  key: SubmissionKey,
) => Promise<ActionResult<Value> & { spendsKey: boolean }>;

const submissionKeySchema = z.string("This page is out of date. Load it again.").min(12).max(200);

async function attempt<Value>(work: () => Promise<Value>): Promise<ActionResult<Value>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    // `redirect` works by throwing.
    unstable_rethrow(error);
    const { code, message, issues } = failureOf(error);
    return { ok: false, code, message, issues };
  }
}

/**
 * Makes a server action of a use case: it identifies the person, parses the input, and returns refusals as values.
 * After success the open page is rendered again, unless `refreshes` is false.
 */
export function action<Input, Parsed, Value>(
  schema: ZodType<Parsed, Input>,
  useCase: (actor: Actor & Waker, input: Parsed) => Promise<Value>,
  { refreshes = true } = {},
): ServerAction<Input, Value> {
  return async (input) =>
    attempt(async () => {
      const actor = (await currentViewer())?.actor;
      if (!actor) throw new AppError("unauthenticated", "You are signed out. Sign in in another tab, then try again.");
      const value = await inTurnOf(actor.workspaceId, () =>
        useCase({ ...actor, scheduler: webScheduler() }, parseInput(schema, input)),
      );
      if (refreshes) refresh();
      return value;
    });
}

async function createOnce<Value>(
  sender: string,
  key: SubmissionKey,
  input: unknown,
  create: () => Promise<Value>,
): Promise<Value> {
  return submitOnce({ sender, key: parseInput(submissionKeySchema, key), input }, create);
}

/** After a fault, or for someone who has been signed out, an earlier try may still have gone through. */
function settled<Value>(result: ActionResult<Value>): ActionResult<Value> & { spendsKey: boolean } {
  return { ...result, spendsKey: result.ok || !["internal", "unauthenticated"].includes(result.code) };
}

/** An `action` that creates something. Sent twice, it creates one, and gives both the same answer. */
export function creatingAction<Input, Parsed, Value>(
  schema: ZodType<Parsed, Input>,
  useCase: (actor: Actor & Waker, input: Parsed) => Promise<Value>,
  options?: { refreshes: boolean },
): CreatingAction<Input, Value> {
  return async (input, key) => {
    const once = (actor: Actor, parsed: Parsed): Promise<Value> =>
      createOnce(actor.memberId, key, input, () => useCase(actor, parsed));
    return settled(await action(schema, once, options)(input));
  };
}

/** A `creatingAction` for someone who is signed in, and need not be in a workspace. */
export function viewerCreatingAction<Input, Parsed, Value>(
  schema: ZodType<Parsed, Input>,
  useCase: (viewer: Viewer, input: Parsed) => Promise<Value>,
): CreatingAction<Input, Value> {
  return async (input, key) => {
    const once = async (parsed: Parsed): Promise<Value> => {
      const viewer = await requireViewer();
      return createOnce(viewer.userId, key, input, () => useCase(viewer, parsed));
    };
    return settled(await publicAction(schema, once)(input));
  };
}

/** A server action for someone who need not be in a workspace yet, such as signing in. */
export function publicAction<Input, Parsed, Value>(
  schema: ZodType<Parsed, Input>,
  work: (input: Parsed) => Promise<Value>,
): ServerAction<Input, Value> {
  return async (input) => attempt(() => work(parseInput(schema, input)));
}
