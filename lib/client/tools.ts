import { homedir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { issuesOf, messageOf } from "@/lib/base/errors";
import { CLIENT_LIMITS } from "@/lib/base/limits/client";
import { serveLink } from "@/lib/environments/runner/link";
import { type OfferedCommand, offeredCommandSchema } from "@/lib/environments/runner/offer";
import type { RunnerResult } from "@/lib/environments/runner/protocol";
import type { PermittedCall, Toolbox } from "@/lib/environments/runner/toolbox";
import { addressOf, tokenOf } from "./address";

/** What a zod 4 schema has, in any copy of zod. */
export interface InputSchema<Input> {
  safeParseAsync(
    value: unknown,
  ): Promise<{ success: true; data: Input } | { success: false; error: { message: string } }>;
  toJSONSchema(options: { io: "input" }): object;
}

export interface CallContext {
  /** The same for every attempt, so it serves as an idempotency key. */
  invocationId: string;
  /** Aborts at the timeout, when the run is cancelled and when the runner stops. */
  signal: AbortSignal;
  /** Shows text on the run page while the call is under way. It is not evidence. */
  log: (text: string) => void;
}

export interface Tool<Input = unknown> {
  name: string;
  description: string;
  input: InputSchema<Input>;
  effect: "read" | "write" | "destructive";
  /** Whether a call whose outcome is unknown may be sent again. */
  idempotent?: boolean;
  timeoutSeconds?: number;
  /**
   * What it returns is the evidence: a string as it is, anything else as JSON. If a change throws anything but
   * `NothingHappened`, it may have had its effect, and a person says whether it did.
   */
  run(input: Input, context: CallContext): unknown;
}

export interface ServeOptions {
  tools: Tool[];
  /** Default: `REINS_URL`, or `http://localhost:3000`. */
  url?: string;
  /** A runner's token. Default: `REINS_RUNNER_TOKEN`. */
  token?: string;
  /** Holds the record that keeps a call from running twice, so it must outlive the process. Default: `~/.reins-tools`. */
  stateDir?: string;
  /** Stops serving. Functions that are running get the rest of their timeout. */
  signal?: AbortSignal;
  onEvent?: (event: { kind: "online"; name: string } | { kind: "offline" | "problem"; reason: string }) => void;
}

/** Throw this when a change certainly had no effect. The call fails, and frees its share of any limit. */
export class NothingHappened extends Error {}

/** Says outright what any other error implies: the change may or may not have happened. */
export class OutcomeUnknown extends Error {}

/** Gives `run` the type of `input`. */
export function defineTool<Input>(tool: Tool<Input>): Tool<Input> {
  return tool;
}

function offerOf({
  name,
  description,
  effect,
  input,
  idempotent = false,
  timeoutSeconds = CLIENT_LIMITS.toolSeconds,
}: Tool): OfferedCommand {
  try {
    const schema = { ...input.toJSONSchema({ io: "input" }) };
    if (!("type" in schema) || schema.type !== "object") throw new Error("Its input must be an object.");
    return offeredCommandSchema.parse({ name, description, effect, idempotent, timeoutSeconds, input: schema });
  } catch (error) {
    const issues = error instanceof z.ZodError && issuesOf(error).map(({ path, message }) => `${path}: ${message}`);
    throw new TypeError(`The tool ${name} cannot be served. ${issues ? issues.join(" ") : messageOf(error)}`, {
      cause: error,
    });
  }
}

function textOf(value: unknown): string {
  try {
    return typeof value === "string" ? value : (JSON.stringify(value) ?? "Done.");
  } catch (error) {
    // The function has had its effect, so this is no failure.
    return `Done, but the result is not JSON: ${messageOf(error)}`;
  }
}

async function perform(tool: Tool, call: PermittedCall): Promise<RunnerResult> {
  const parsed = await tool.input.safeParseAsync(call.arguments);
  if (!parsed.success) return { status: "failed", text: `The arguments were refused: ${parsed.error.message}` };
  const signal = AbortSignal.any([call.signal, AbortSignal.timeout(call.timeoutSeconds * 1000)]);
  if (signal.aborted) return { status: "not_sent", text: "The call was cancelled before it started." };
  // Nothing can stop a function from outside, so one that outstays its signal may still have its effect.
  const cut = new Promise<never>((_resolve, reject) => {
    const text = `The function was still running when ${call.timeoutSeconds} s had passed.`;
    signal.addEventListener("abort", () =>
      reject(
        new OutcomeUnknown(call.signal.aborted ? "The function was still running when it was told to stop." : text),
      ),
    );
  });
  try {
    const running = (async (): Promise<unknown> =>
      tool.run(parsed.data, { invocationId: call.invocationId, signal, log: call.onOutput }))();
    return { status: "succeeded", text: textOf(await Promise.race([cut, running])) };
  } catch (error) {
    return { status: error instanceof NothingHappened || call.isRead ? "failed" : "unknown", text: messageOf(error) };
  }
}

function toolboxOf(tools: Tool[]): Toolbox {
  const commands = tools.map(offerOf);
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const repeated = tools.find((tool) => byName.get(tool.name) !== tool);
  if (repeated) throw new TypeError(`Two tools are named ${repeated.name}.`);
  return {
    offer: () => ({ platform: process.platform, commands }),
    async perform(call) {
      const tool = call.route.kind === "command" && byName.get(call.route.name);
      return tool ? perform(tool, call) : { status: "failed", text: "This runner serves no such function." };
    },
  };
}

/** Serves functions to Reins as a runner, until `signal` aborts. It rejects if Reins refuses the token. */
export async function serveTools({ tools, url, token, stateDir, signal, onEvent }: ServeOptions): Promise<void> {
  await serveLink({
    url: addressOf(url),
    token: tokenOf(token, "REINS_RUNNER_TOKEN"),
    stateDir: stateDir ?? join(homedir(), ".reins-tools"),
    toolbox: toolboxOf(tools),
    signal: signal ?? new AbortController().signal,
    onEvent,
  });
}
