import pLimit from "p-limit";
import { run } from "run";
import { z } from "zod";
import { messageOf } from "@/lib/base/errors";
import { jsonOrText } from "@/lib/base/json";
import { withLargeIntegersQuoted } from "@/lib/base/json-text";
import { SCRIPT_LIMITS } from "@/lib/base/limits/scripts";
import { processWide } from "@/lib/base/process-wide";

export interface Script {
  code: string;
  /** What `Date.now()` gives throughout. */
  now: number;
  /** Seeds `Math.random()`. */
  seed: number;
  /** The results of its first calls, in the order in which it made them. */
  results: readonly { text: string; isError: boolean }[];
}

// The script shares the sandbox with the driver, so what comes out is checked like any other input.
const progressSchema = z.object({
  calls: z.array(z.object({ name: z.string(), rawArguments: z.string() })),
  ending: z.object({ failed: z.boolean(), text: z.string() }).optional(),
  log: z.string(),
});

/** Every call that the script has made from its start, and how it ended if it has. */
export type ScriptProgress = z.output<typeof progressSchema>;

/**
 * Hands out known results one at a time, in the order of the calls, and stops at the first that it lacks. With the
 * clock and random numbers fixed as well, the script does the same every time that it is played.
 */
function driverFor({ code, now, seed }: Script): string {
  return `const $ = { calls: [], log: "", seed: ${seed} };
const call = (name, args = {}) =>
  new Promise((resolve, reject) => $.calls.push({ name: String(name), rawArguments: JSON.stringify(args) ?? "", resolve, reject }));
class Date extends globalThis.Date {
  constructor(...args) { super(...(args.length ? args : [${now}])); }
  static now() { return ${now}; }
}
const Math = Object.create(globalThis.Math, { random: { value: () => ($.seed = ($.seed * 48271) % 2147483647) / 2147483647 } });
$.show = (value) => (typeof value === "string" ? value : JSON.stringify(value) ?? "undefined");
$.print = (...values) => { $.log = ($.log + values.map($.show).join(" ") + "\\n").slice(0, ${SCRIPT_LIMITS.logChars}); };
const console = { log: $.print, info: $.print, warn: $.print, error: $.print, debug: $.print };
(async ($, reins) => {
${code}
})().then($.show).then(
  (text) => { $.ending = { failed: false, text }; },
  (error) => { $.ending = { failed: true, text: String(error) }; },
);
for (let i = 0; ; i++) {
  const result = await reins.result(i);
  if (!result || i >= $.calls.length) break;
  if (result.isError) $.calls[i].reject(new Error(result.text));
  else { let value = result.text; try { value = JSON.parse(value); } catch {} $.calls[i].resolve(value); }
}
return { calls: $.calls.map(({ name, rawArguments }) => ({ name, rawArguments })), ending: $.ending, log: $.log };`;
}

type Result = Script["results"][number];

/** A script reads a result with JSON.parse, so an id that is too large to be exact reaches it as a string. */
function keepingDigits(known: Result | undefined): Result | undefined {
  const result = known && { ...known };
  if (!result || result.isError || !/\d{16}/.test(result.text) || jsonOrText(result.text) === result.text)
    return result;
  return { ...result, text: withLargeIntegersQuoted(result.text) };
}

const inTurn = processWide("scripts", () => pLimit(SCRIPT_LIMITS.atOnce));

/** Plays a script from its start in QuickJS, as far as the known results take it. It can reach nothing. Never throws. */
export async function playScript(script: Script, abortSignal: AbortSignal): Promise<ScriptProgress> {
  try {
    if (script.code.length > SCRIPT_LIMITS.sourceChars)
      throw new Error(`It is longer than ${SCRIPT_LIMITS.sourceChars} characters.`);
    const played = await inTurn(() =>
      run({
        source: driverFor(script),
        hostFunctions: { reins: { result: (index: number) => keepingDigits(script.results[index]) } },
        abortSignal,
        limits: {
          timeoutMs: SCRIPT_LIMITS.computeMs,
          memoryLimitBytes: SCRIPT_LIMITS.memoryBytes,
          maxSourceBytes: SCRIPT_LIMITS.sourceChars * 5,
          maxResultBytes: SCRIPT_LIMITS.outputBytes,
          maxHostFunctionOutputBytes: SCRIPT_LIMITS.memoryBytes / 4,
          maxBridgeRequests: SCRIPT_LIMITS.calls + 1,
          // The sandbox's own console writes to this process's log.
          maxConsoleOutputBytes: 1,
        },
      }),
    );
    return progressSchema.parse(played.status === "completed" ? played.value : undefined);
  } catch (error) {
    return { calls: [], ending: { failed: true, text: messageOf(error) }, log: "" };
  }
}
