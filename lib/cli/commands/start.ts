import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { needsSetUp, setUpLink } from "@/lib/access/registration";
import { AppError } from "@/lib/base/errors";
import { tryListening } from "@/lib/base/free-port";
import { KEY_NAMES, keyFile, keyVariable } from "@/lib/base/keys";
import { log } from "@/lib/base/log";
import { PACKAGE_ROOT } from "@/lib/base/package-root";
import { requireValidSettings, setting, settings } from "@/lib/base/settings";
import { beginShutdown, shutdownSignal, untilShutdown } from "@/lib/base/shutdown";
import { moveEmbeddedSecrets } from "@/lib/configure/move-embedded";
import { adoptKeys } from "@/lib/db/key-check";
import { migrate } from "@/lib/db/migrate";
import { closePool } from "@/lib/db/pool";
import { clearMark } from "../backup/restored-mark";
import { openSession } from "../database-session";
import { localFolder, runLocalRunner } from "../local-runner";
import { localUrl } from "../local-url";
import { type NodeProcess, supervise } from "../supervise";

/** Longer than the 60 s for which common proxies keep an idle connection, so that the proxy closes it first. */
const KEEP_ALIVE_MS = 75_000;

export interface StartOptions {
  worker: boolean;
  runner: boolean;
  dir?: string;
  hostShell?: boolean;
  shellMemory?: number;
}

/** Node's arguments for the web server and for the `reins` command. `npm run dev` gives ones that reload. */
export interface Entries {
  web: string[];
  cli: string[];
}

const BUILT: Entries = {
  web: [join(PACKAGE_ROOT, "dist", "cli", "web.mjs")],
  cli: [join(PACKAGE_ROOT, "dist", "cli", "main.mjs")],
};

const READY_POLL_MS = 200;

export async function start(options: StartOptions, entries: Entries = BUILT): Promise<void> {
  void untilShutdown();
  requireValidSettings();
  const folder = options.runner ? localFolder(options.dir) : undefined;
  await using session = await openSession({ embedded: "own", create: true });
  await requireFreePort();
  const applied = await migrate(session.url);
  log.debug({ applied }, "The database is up to date");
  await adoptKeys(session.client);
  await clearMark(session.client);
  await moveEmbeddedSecrets().finally(closePool);
  const claimLink = (await needsSetUp().finally(closePool)) ? setUpLink() : undefined;

  const failures: unknown[] = [];
  function fail(error: unknown): void {
    failures.push(error);
    beginShutdown();
  }
  session.keepAlive(fail);

  const env = environmentOfChildren(options);
  const processes: NodeProcess[] = [{ name: "web", args: entries.web, env }];
  if (options.worker) processes.push({ name: "worker", args: [...entries.cli, "worker"], env });

  const work = [announceWhenReady(claimLink), ...processes.map((child) => supervise(child, shutdownSignal()))];
  if (folder)
    work.push(
      runLocalRunner({ folder, hostShell: options.hostShell, shellMemory: options.shellMemory, cli: entries.cli, env }),
    );
  await Promise.all(work.map((task) => task.catch(fail)));
  if (failures.length > 0) throw failures[0];
}

async function requireFreePort(): Promise<void> {
  const { port, host } = settings();
  await tryListening(port, host).catch(({ code }: NodeJS.ErrnoException) => {
    throw code === "EADDRINUSE"
      ? new AppError("conflict", `Port ${port} is taken. Stop what is using it, or set PORT to another.`)
      : new AppError("invalid", `Cannot listen on ${host}, port ${port} (${code}). Check REINS_HOST and PORT.`);
  });
}

function environmentOfChildren({ worker }: StartOptions): NodeJS.ProcessEnv {
  const { port, host, url, dataDir } = settings();
  // The web server changes its working folder, so every path is made absolute.
  const keyFiles = KEY_NAMES.filter((name) => setting(`${keyVariable(name)}_FILE`));
  return {
    ...process.env,
    ...Object.fromEntries(keyFiles.map((name) => [`${keyVariable(name)}_FILE`, keyFile(name)])),
    REINS_DATA_DIR: dataDir,
    REINS_NO_WORKER: worker ? "" : "1",
    PORT: String(port),
    HOSTNAME: host,
    AUTH_URL: url,
    KEEP_ALIVE_TIMEOUT: String(KEEP_ALIVE_MS),
    NEXT_TELEMETRY_DISABLED: "1",
  };
}

async function announceWhenReady(claimLink: string | undefined): Promise<void> {
  const signal = shutdownSignal();
  while (!signal.aborted) {
    const response = await fetch(`${localUrl()}/api/v1/health`, { signal }).catch(() => undefined);
    await response?.body?.cancel().catch(() => undefined);
    if (response?.ok) {
      const claim = claimLink ? `\nCreate the first account: ${claimLink}` : "";
      return console.log(`Reins is ready at ${settings().url}${claim}`);
    }
    await sleep(READY_POLL_MS);
  }
}
