/** `npm run chaos -- [--seed N] [--runs N] [--log FILE]`. The seed fixes the jobs and the faults, but not the timing. */
import { randomInt } from "node:crypto";
import { writeFileSync } from "node:fs";
import { loadavg } from "node:os";
import { parseArgs } from "node:util";
import { z } from "zod";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { say } from "../support/measure";
import { runChaos } from "./chaos";
import { CHANCE_FAULTS } from "./workload";

const TAKEOVER_MS = 15_000;
const BREACHES_SHOWN = 10;

const text = { type: "string" } as const;
const { values } = parseArgs({ options: { seed: text, runs: text, log: text } });
const whole = z.coerce.number().int().positive();
const [seed, runs] = [whole.parse(values.seed ?? randomInt(1, 1e6)), whole.parse(values.runs ?? 1000)];

say(`Seed ${seed}, ${runs} runs, 2 web processes, 3 workers and a runner`);
const report = await runChaos({ seed, runs, webs: 2, workers: 3, gapMs: 2000, paceMs: 80, onProgress: say });
if (values.log) writeFileSync(values.log, report.output);

const takeover = `the slowest took ${(report.takeoverMs / 1000).toFixed(1)} s`;
const breaches = {
  ...report.breaches,
  "takeover within 15 s": report.takeoverMs > TAKEOVER_MS ? [takeover] : [],
  "every fault struck": [
    ...CHANCE_FAULTS.filter((fault) => !report.faults[fault]),
    ...(report.takeoverMs < RUN_LIMITS.leaseMs ? ["no lease lapsed, so no takeover was tested"] : []),
  ],
};
for (const [name, count] of Object.entries({ ...report.faults, ...report.totals })) say(`${count}\t${name}`);
say(`Of takeovers, ${takeover}. Load average: ${loadavg()[0]?.toFixed(1)}`);
for (const [requirement, found] of Object.entries(breaches)) {
  say(`${found.length === 0 ? "holds" : `BROKEN ${found.length} ×`}\t${requirement}`);
  for (const breach of found.slice(0, BREACHES_SHOWN)) say(`\t  ${breach}`);
  if (found.length > 0) process.exitCode = 1;
}
