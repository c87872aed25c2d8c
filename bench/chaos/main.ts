/**
 * `npm run chaos -- [--seed N] [--runs N] [--pace MS] [--gap MS] [--minutes N] [--log FILE]`. The seed fixes the jobs
 * and the faults, but not the timing. The log gets every breach, and all that the processes printed.
 */
import { randomInt } from "node:crypto";
import { writeFileSync } from "node:fs";
import { loadavg } from "node:os";
import { parseArgs } from "node:util";
import { z } from "zod";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { say } from "../support/measure";
import { runChaos } from "./chaos";

const TAKEOVER_MS = 15_000;
const REPLACEMENT_MS = 30_000;
const BREACHES_SHOWN = 20;

const text = { type: "string" } as const;
const { values } = parseArgs({ options: { seed: text, runs: text, pace: text, gap: text, minutes: text, log: text } });
const whole = z.coerce.number().int().positive();
const [seed, runs] = [whole.parse(values.seed ?? randomInt(1, 1e6)), whole.parse(values.runs ?? 1000)];
const [paceMs, gapMs] = [whole.parse(values.pace ?? 80), whole.parse(values.gap ?? 2000)];
const startForMs = values.minutes ? whole.parse(values.minutes) * 60_000 : undefined;

const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;
const onProgress = (line: string) => say(`${seconds(performance.now())}\t${line}`);

say(`Seed ${seed}, ${runs} runs, 2 web processes, 3 workers and a runner`);
const report = await runChaos({ seed, runs, webs: 2, workers: 3, gapMs, paceMs, startForMs, onProgress });

const { usual, amidSilence } = report.takeovers;
const late = ({ ms, run }: typeof usual, aimMs: number) => (ms > aimMs ? [`${run} waited ${seconds(ms)}`] : []);
const silences = Object.entries(report.silentMs).filter(([, ms]) => ms > 0);
const breaches = {
  ...report.breaches,
  "takeover within 15 s": [
    ...late(usual, TAKEOVER_MS),
    ...(usual.ms < RUN_LIMITS.leaseMs ? ["no lease lapsed, so no takeover was tested"] : []),
  ],
  "silent links replaced within 30 s": [
    ...silences.flatMap(([link, ms]) => late({ ms, run: `A link of ${link}` }, REPLACEMENT_MS)),
    ...late(amidSilence, REPLACEMENT_MS),
  ],
};
if (values.log) writeFileSync(values.log, `${JSON.stringify(breaches, null, 2)}\n${report.output}`);

for (const [name, count] of Object.entries({ ...report.faults, ...report.totals })) say(`${count}\t${name}`);
say(`The slowest takeover took ${seconds(usual.ms)}, and amid silent links ${seconds(amidSilence.ms)}.`);
say(`The longest waits on silent links: ${silences.map(([link, ms]) => `${link} ${seconds(ms)}`).join(", ")}.`);
say(`It took ${seconds(performance.now())}. Load average: ${loadavg()[0]?.toFixed(1)}`);
for (const [requirement, found] of Object.entries(breaches)) {
  say(`${found.length === 0 ? "holds" : `BROKEN ${found.length} ×`}\t${requirement}`);
  for (const breach of found.slice(0, BREACHES_SHOWN)) say(`\t  ${breach}`);
  if (found.length > 0) process.exitCode = 1;
}
// A client that still waits would keep the process alive.
process.exit();
