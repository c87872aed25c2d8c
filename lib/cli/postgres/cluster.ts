import { randomBytes } from "node:crypto";
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { AppError, messageOf } from "@/lib/base/errors";
import { freePort, tryListening } from "@/lib/base/free-port";
import { type Cleanup, onDeath } from "../on-death";
import { findPrograms, type Programs, runProgram, SERVER_USER } from "./programs";

const USER = "reins";
const START_TIMEOUT_SECONDS = 600;
const LOOK_AGAIN_MS = 100;
const PARTIAL = "postgres-partial-";

export interface ClusterOptions {
  /** False for data that will be thrown away, which then never waits for the disk. */
  durable?: boolean;
  programs?: Programs;
  /** A server that this process starts is stopped if the process dies. */
  temporary?: boolean;
}

/** The PostgreSQL server of one data folder. It is not a child process, so it survives a killed launcher. */
export interface Cluster {
  /** Starts the server unless it is running already, and gives its URL. */
  start(): Promise<string>;
  stop(): Promise<void>;
  /** Leaves a temporary server to another process. */
  release(): void;
}

function pathsIn(home: string): { data: string; password: string; log: string } {
  return { data: join(home, "data"), password: join(home, "password"), log: join(home, "server.log") };
}

const homeIn = (dataDir: string): string => join(dataDir, "postgres");

export const hasCluster = (dataDir: string): boolean => existsSync(homeIn(dataDir));

/** The URL that the folder's server had when it last started, unless it has stopped cleanly since. */
export function clusterUrl(dataDir: string): string | undefined {
  const { data, password } = pathsIn(homeIn(dataDir));
  const pidFile = join(data, "postmaster.pid");
  if (!existsSync(pidFile)) return undefined;
  const port = readFileSync(pidFile, "utf8").split("\n")[3];
  return `postgresql://${USER}:${readFileSync(password, "utf8").trim()}@127.0.0.1:${port}/postgres`;
}

/** Creates the database files under `dataDir` if there are none. */
export async function openCluster(dataDir: string, options: ClusterOptions = {}): Promise<Cluster> {
  const { durable = true, temporary = false } = options;
  const { data, log } = pathsIn(homeIn(dataDir));
  prepareFolder(dataDir);

  const major = hasCluster(dataDir) ? Number(readFileSync(join(data, "PG_VERSION"), "utf8")) : undefined;
  const programs = options.programs ?? (await findPrograms(join(dataDir, "postgres-programs"), major));
  if (!major) await initialize(dataDir, programs, durable);
  removePartials(dataDir);

  let cleanup: Cleanup | undefined;
  const control = (...args: string[]): Promise<string> => runProgram(programs.dir, "pg_ctl", args, { cleanup, data });
  const running = (): Promise<boolean> => control("status").then(Boolean, () => false);

  function release(): void {
    cleanup?.[Symbol.dispose]();
    cleanup = undefined;
  }

  /** A command that was killed may have left the server on its way up or down. */
  async function settle(): Promise<void> {
    const deadline = performance.now() + START_TIMEOUT_SECONDS * 1000;
    while (isChanging(data) && performance.now() < deadline && (await running())) await sleep(LOOK_AGAIN_MS);
  }

  async function launch(): Promise<void> {
    const flags = [`-p ${await portFor(data)}`, "-c listen_addresses=127.0.0.1", "-c unix_socket_directories="];
    // Statements carry users' data, so a failing one stays out of the server's log.
    flags.push("-c log_min_error_statement=panic", "-c log_error_verbosity=terse", "-c log_checkpoints=off");
    if (!durable) flags.push("-c fsync=off", "-c full_page_writes=off", "-c autovacuum=off");
    if (temporary) cleanup ??= onDeath('"$1" stop -m fast -D "$2"', [join(programs.dir, "pg_ctl"), data], SERVER_USER);
    flags.push(`-D "${escapeForShell(data)}"`);
    await control("start", "-w", "-t", String(START_TIMEOUT_SECONDS), "-l", escapeForShell(log), "-o", flags.join(" "));
  }

  return {
    async start(): Promise<string> {
      await settle();
      if (!(await running())) await launch().catch(() => undefined);
      const url = (await running()) && clusterUrl(dataDir);
      if (!url) throw new AppError("unavailable", `The embedded PostgreSQL did not start. Its log is ${log}.`);
      if (await isFree(Number(new URL(url).port))) {
        // After a power cut, another program may have the process id that the lock file names.
        const advice = `If no PostgreSQL is running on that folder, delete ${join(data, "postmaster.pid")}.`;
        throw new AppError("unavailable", `The embedded database is locked, but does not answer. ${advice}`);
      }
      return url;
    },
    async stop(): Promise<void> {
      if (await running()) await control("stop", "-m", durable ? "fast" : "immediate");
      release();
    },
    release,
  };
}

/** `pg_ctl start` hands its paths to a shell, between double quotes and as they are. */
const escapeForShell = (path: string): string => path.replaceAll(/[$`"\\]/g, "\\$&");

/** The eighth line of the lock file is the server's state. */
function isChanging(data: string): boolean {
  try {
    return /^(starting|stopping)?$/.test(
      readFileSync(join(data, "postmaster.pid"), "utf8").split("\n")[7]?.trim() ?? "",
    );
  } catch {
    return false;
  }
}

const isFree = (port: number): Promise<boolean> =>
  tryListening(port, "127.0.0.1").then(
    () => true,
    () => false,
  );

/** The port of the last start if it is free, so that workers find the server again after a restart. */
async function portFor(data: string): Promise<number> {
  const lastOptions = join(data, "postmaster.opts");
  const last = existsSync(lastOptions) && Number(/"-p" "(\d+)"/.exec(readFileSync(lastOptions, "utf8"))?.[1]);
  return last && (await isFree(last)) ? last : freePort();
}

function prepareFolder(dataDir: string): void {
  try {
    mkdirSync(dataDir, { recursive: true });
    accessSync(dataDir, constants.W_OK);
    if (SERVER_USER) chmodSync(dataDir, statSync(dataDir).mode | 0o001);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new AppError("invalid", `Cannot write to ${dataDir} (${code}). Set REINS_DATA_DIR to a folder of your own.`);
  }
}

/** What a power cut left of a first start. With the database made, no other start needs its own any more. */
function removePartials(dataDir: string): void {
  for (const name of readdirSync(dataDir).filter((entry) => entry.startsWith(PARTIAL))) {
    try {
      rmSync(join(dataDir, name), { recursive: true, force: true });
    } catch {
      // An initdb is still writing there, and its own cleanup follows.
    }
  }
}

/** Works in a folder of its own and renames it, so that an interrupted first start leaves no half-made database. */
async function initialize(dataDir: string, programs: Programs, durable: boolean): Promise<void> {
  const partial = join(dataDir, PARTIAL + randomBytes(6).toString("hex"));
  using cleanup = onDeath('rm -rf "$1"', [partial]);
  const { data, password } = pathsIn(partial);
  try {
    mkdirSync(partial, { mode: 0o700 });
    writeFileSync(password, randomBytes(24).toString("hex"), { mode: 0o600 });
    if (SERVER_USER) for (const path of [partial, password]) chownSync(path, SERVER_USER.uid, SERVER_USER.gid);
    const flags = ["-D", data, "-U", USER, "-A", "scram-sha-256", `--pwfile=${password}`, "-E", "UTF8"];
    flags.push(...localeFlags(programs.major), ...(durable ? [] : ["--no-sync"]));
    await runProgram(programs.dir, "initdb", flags, { cleanup });
    renameSync(partial, homeIn(dataDir));
  } catch (error) {
    rmSync(partial, { recursive: true, force: true });
    if (hasCluster(dataDir)) return; // Another start got there first.
    const advice = SERVER_USER ? " As root, REINS_DATA_DIR must be a folder that the user nobody can reach." : "";
    throw new AppError("unavailable", `Could not create the embedded database (${messageOf(error)}).${advice}`);
  }
}

/** Byte order for sorting, which no system upgrade changes, and Unicode case for searching. */
function localeFlags(major: number): string[] {
  if (major >= 17) return ["--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"];
  return ["--locale=C", `--lc-ctype=${process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8"}`];
}
