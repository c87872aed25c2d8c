/** `npm run bench` runs every script in bench/ and bench/scale/, one at a time. `npm run bench -- NAME...` runs some. */
import { spawnSync } from "node:child_process";
import { globSync } from "node:fs";
import { cpus, loadavg, totalmem } from "node:os";
import { basename, join } from "node:path";
import { PACKAGE_ROOT } from "@/lib/base/package-root";
import { say } from "./measure";

const files = globSync(["bench/*.ts", "bench/scale/*.ts"], { cwd: PACKAGE_ROOT }).sort();
const scripts = new Map(files.map((file) => [basename(file, ".ts"), join(PACKAGE_ROOT, file)]));
const names = process.argv.length > 2 ? process.argv.slice(2) : [...scripts.keys()];
const unknown = names.find((name) => !scripts.has(name));
if (unknown) {
  say(`There is no benchmark named ${unknown}. Choose from: ${[...scripts.keys()].join(", ")}.`);
  process.exit(1);
}

say(`${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.versions.node}`);
for (const name of names) {
  say(`\n${name}`);
  const { status } = spawnSync(process.execPath, [...process.execArgv, scripts.get(name) as string], {
    stdio: "inherit",
  });
  say(`${status === 0 ? "Done" : "FAILED"}. Load average: ${loadavg()[0]?.toFixed(1)}`);
  if (status !== 0) process.exitCode = 1;
}
