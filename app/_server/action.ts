import { refresh } from "next/cache";
import { unstable_rethrow } from "next/navigation";
import type { ZodType } from "zod";
import type { Actor } from "@/lib/access/actor";
import { AppError, type FieldIssue, parseInput } from "@/lib/base/errors";
import { advanceRunsAfterRequests } from "./advance-after";
import { type Failure, failureOf } from "./failure";
import { currentViewer } from "./session";

advanceRunsAfterRequests();

export type ActionResult<Value> =
  { ok: true; value: Value } | { ok: false; code: Failure["code"]; message: string; issues: FieldIssue[] };

export type Action<Input, Value> = (input: Input) => Promise<ActionResult<Value>>;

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
  useCase: (actor: Actor, input: Parsed) => Promise<Value>,
  { refreshes = true } = {},
): Action<Input, Value> {
  return async (input) =>
    attempt(async () => {
      const actor = (await currentViewer())?.actor;
      if (!actor) throw new AppError("unauthenticated", "You are signed out. Sign in in another tab, then try again.");
      const value = await useCase(actor, parseInput(schema, input));
      if (refreshes) refresh();
      return value;
    });
}

/** A server action for someone who need not be in a workspace yet, such as signing in. */
export function publicAction<Input, Parsed, Value>(
  schema: ZodType<Parsed, Input>,
  work: (input: Parsed) => Promise<Value>,
): Action<Input, Value> {
  return async (input) => attempt(() => work(parseInput(schema, input)));
}
