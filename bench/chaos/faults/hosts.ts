import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT } from "@/lib/base/package-root";
import { type Link, openLink } from "../link";

const PRELOAD = join(PACKAGE_ROOT, "bench", "chaos", "faults", "preload.cjs");

/** The clocks that are wrong from the start. */
const SKEWS_MS: Record<string, number> = { "web 0": 45_000, "worker 0": 45_000, "worker 1": -45_000, runner: -45_000 };

/** What preload.cjs reads. */
interface Control {
  clockMs: number;
  diskFull?: boolean;
  haltInApply?: boolean;
}

export type Hosts = ReturnType<typeof openHosts>;

/** Gives each process what a machine of its own would: a clock, a disk and a way to the database that can fail alone. */
export function openHosts() {
  const controls = new Map<string, { file: string; control: Control }>();
  const databaseLinks = new Map<string, Link>();

  function set(name: string, change: Partial<Control>): void {
    const { file, control } = controls.get(name) as { file: string; control: Control };
    writeFileSync(`${file}.draft`, JSON.stringify(Object.assign(control, change)));
    renameSync(`${file}.draft`, file);
  }
  async function envOf(name: string, { dataDir, databaseUrl }: { dataDir: string; databaseUrl?: string }) {
    const file = join(dataDir, `${name}.json`);
    controls.set(name, { file, control: { clockMs: SKEWS_MS[name] ?? 0 } });
    set(name, {});
    const env: Record<string, string> = { NODE_OPTIONS: `--require ${JSON.stringify(PRELOAD)}`, CHAOS_CONTROL: file };
    if (!databaseUrl) return env;
    const url = new URL(databaseUrl);
    const link = await openLink([Number(url.port)]);
    databaseLinks.set(name, link);
    return { ...env, DATABASE_URL: Object.assign(url, { port: link.port }).href };
  }
  return {
    envOf,
    set,
    clockMsOf: (name: string) => controls.get(name)?.control.clockMs ?? 0,
    databaseLinks,
    [Symbol.dispose]: () => databaseLinks.forEach((link) => link[Symbol.dispose]()),
  };
}
