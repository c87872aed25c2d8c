/** `npm run chaos:checks`: in a temporary copy, switches off one safeguard at a time, and expects a named test to fail. */
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, globSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PACKAGE_ROOT } from "@/lib/base/package-root";
import { say } from "../support/measure";

const SAFEGUARDS = [
  {
    name: "fencing",
    files: "prisma/migrations/*/migration.sql",
    on: `(lease_epoch IS NULL OR "leaseEpoch" = lease_epoch)`,
    off: "true",
    suite: "lib/gate/never-twice.test.ts",
    test: "whoever has lost the lease cannot commit an intent",
  },
  {
    name: "the hash comparison",
    files: "lib/inbox/actions/on-approval.ts",
    on: "call.inputHash !== inputHash",
    off: "false",
    suite: "lib/gate/one-value.test.ts",
    test: "an old tab cannot approve what the model proposed next",
  },
  {
    name: "the judgement at dispatch",
    files: "lib/gate/clear-call.ts",
    on: "yield* judgeCall(gate, call, tool)",
    off: "call.judgement ? { event: call.judgement, charges: [], needs: [] } : yield* judgeCall(gate, call, tool)",
    suite: "lib/gate/authority.test.ts",
    test: "a call returns to the queue if policy now asks for more, and keeps its vote",
  },
];
type Safeguard = (typeof SAFEGUARDS)[number];

/** Written with no one safeguard in mind, so it is reported beside each, and need not catch all. */
const MODEL_BASED = { suite: "lib/engine/loop/interleavings.test.ts", test: "whatever the interleaving" };

interface Outcome {
  title: string;
  status: string;
  failureMessages: string[];
}

const copy = mkdtempSync(join(tmpdir(), "reins-checks-"));

function runTests(safeguards: (typeof MODEL_BASED)[]): Outcome[] {
  const report = join(copy, "report.json");
  rmSync(report, { force: true });
  const filter = [...safeguards.map(({ suite }) => suite), "-t", safeguards.map(({ test }) => test).join("|")];
  const vitest = join(PACKAGE_ROOT, "node_modules", "vitest", "vitest.mjs");
  spawnSync(process.execPath, [vitest, "run", ...filter, "--reporter=json", `--outputFile=${report}`], { cwd: copy });
  const { testResults } = JSON.parse(readFileSync(report, "utf8")) as {
    testResults: { assertionResults: Outcome[] }[];
  };
  return testResults.flatMap((file) => file.assertionResults).filter(({ status }) => status !== "skipped");
}

function without(safeguard: Safeguard): Outcome[] {
  const originals = globSync(join(copy, safeguard.files))
    .map((path) => ({ path, text: readFileSync(path, "utf8") }))
    .filter(({ text }) => text.includes(safeguard.on));
  if (originals.length === 0) throw new Error(`${safeguard.files} no longer holds: ${safeguard.on}`);
  for (const { path, text } of originals) writeFileSync(path, text.replaceAll(safeguard.on, safeguard.off));
  const outcomes = runTests([safeguard, MODEL_BASED]);
  for (const { path, text } of originals) writeFileSync(path, text);
  return outcomes;
}

try {
  const tracked = execFileSync("git", ["ls-files", "-z"], { cwd: PACKAGE_ROOT, encoding: "utf8" }).split("\0");
  for (const path of [...tracked, "lib/db/generated"].filter((file) => file && existsSync(join(PACKAGE_ROOT, file)))) {
    cpSync(join(PACKAGE_ROOT, path), join(copy, path), { recursive: true });
  }
  symlinkSync(join(PACKAGE_ROOT, "node_modules"), join(copy, "node_modules"));

  const passed = runTests([...SAFEGUARDS, MODEL_BASED]).filter(({ status }) => status === "passed");
  if (passed.length !== SAFEGUARDS.length + 1)
    throw new Error("The named tests do not all pass with nothing switched off.");
  say(`With nothing switched off, all ${passed.length} tests pass.`);
  for (const safeguard of SAFEGUARDS) {
    const outcomes = without(safeguard);
    const [outcome, modelBased] = [safeguard, MODEL_BASED].map(({ test }) =>
      outcomes.find(({ title }) => title.startsWith(test)),
    );
    const caught = outcome?.status === "failed";
    say(`Without ${safeguard.name}: ${caught ? "caught" : "NOT CAUGHT"} by "${safeguard.test}"`);
    if (caught) say(`  ${outcome.failureMessages[0]?.split("\n")[0]}`);
    else process.exitCode = 1;
    say(`  The model-based test ${modelBased?.status === "failed" ? "catches it too" : "misses it"}.`);
  }
} finally {
  rmSync(copy, { recursive: true, force: true });
}
