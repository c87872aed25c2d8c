import { setTimeout as sleep } from "node:timers/promises";
import type pg from "pg";
import { AppError } from "@/lib/base/errors";
import { CATALOG_LIMITS } from "@/lib/base/limits/catalog";
import { RESTART_DELAY_MS, STOP_GRACE_MS } from "@/lib/base/limits/operations";
import { log } from "@/lib/base/log";
import { requireValidSettings, settings } from "@/lib/base/settings";
import { forcedSignal } from "@/lib/base/shutdown";
import { connect } from "@/lib/db/connect";
import { catchInterruption } from "./interruption";
import { type Cluster, clusterUrl, hasCluster, openCluster } from "./postgres/cluster";

// Advisory locks, which PostgreSQL releases when their process dies, so none is ever stale.
const LOCK_SPACE = 0x7265696e;
/** Held by the one command that will stop the embedded server when it ends. */
const KEEPER_LOCK = 1;
/** Shared by every command, or held alone by one that rewrites data under everybody's feet. */
const USE_LOCK = 2;
/** Shared by the workers that are stopping, which need the server for the results of their last calls. */
const DRAIN_LOCK = 3;
const RECONNECT_MS = 2000;
const LOOK_AGAIN_MS = 100;
/** How long a command waits for the server to notice that the one before it was killed. */
const HANDOVER_MS = 3000;

export interface SessionOptions {
  /**
   * What to do about the embedded server. `own`: be the only command that keeps it. `borrow`: use it, and start it
   * for the while if nobody keeps it. A signal to stop then cuts `client`, so that the command fails and undoes its
   * work. `join`: only use it.
   */
  embedded: "own" | "borrow" | "join";
  /** Whether to make the embedded database if there is none. */
  create?: boolean;
  /** Refuse while any other command is using the database. */
  alone?: boolean;
}

/** A command's hold on the database. It also sets `DATABASE_URL`, for the pool and for child processes. */
export interface DatabaseSession extends AsyncDisposable {
  url: string;
  client: pg.Client;
  /** From now on, restarts the embedded server and takes the locks again when the connection is lost. */
  keepAlive(onFailure: (error: unknown) => void): void;
  /** Has whoever keeps the embedded server wait for this session's end before stopping it. */
  delayServerStop(): void;
}

async function tryLock(client: pg.Client, lock: number, mode: "" | "_shared" = ""): Promise<boolean> {
  const sql = `SELECT FROM pg_try_advisory_lock${mode}($1, $2) AS taken WHERE taken`;
  return (await client.query(sql, [LOCK_SPACE, lock])).rowCount === 1;
}

async function lockWithin(ms: number, ...lock: Parameters<typeof tryLock>): Promise<boolean> {
  const deadline = performance.now() + ms;
  while (!(await tryLock(...lock))) {
    if (performance.now() > deadline || forcedSignal().aborted) return false;
    await sleep(LOOK_AGAIN_MS);
  }
  return true;
}

/** Otherwise the server would finish a long statement of a killed command, and hold its locks until then. */
async function noticeDeath(client: pg.Client): Promise<void> {
  // A server on Windows refuses the setting.
  await client.query(`SET client_connection_check_interval = ${LOOK_AGAIN_MS}`).catch(() => undefined);
}

async function locate({ embedded, create }: SessionOptions): Promise<{ url: string; cluster?: Cluster }> {
  const { databaseUrl, dataDir } = settings();
  if (databaseUrl) return { url: databaseUrl };
  if (embedded === "join") {
    const url = clusterUrl(dataDir);
    if (url) return { url };
    throw new AppError("unavailable", `Reins is not running on ${dataDir}. Run \`reins start\`, or set DATABASE_URL.`);
  }
  if (!create && !hasCluster(dataDir)) {
    throw new AppError("not_found", `There is no database in ${dataDir}. Set REINS_DATA_DIR or DATABASE_URL.`);
  }
  const cluster = await openCluster(dataDir, { temporary: embedded === "borrow" });
  return { url: await cluster.start(), cluster };
}

export async function openSession(options: SessionOptions): Promise<DatabaseSession> {
  requireValidSettings();
  using opening = new DisposableStack();
  const interruption = options.embedded === "borrow" ? opening.use(catchInterruption()) : undefined;
  const { url, cluster } = await locate(options);
  let keeps = false;
  let closed = false;
  let recovery: Promise<void> | undefined;

  async function attach(): Promise<pg.Client> {
    const client = await connect(url);
    try {
      if (interruption) await noticeDeath(client);
      if (!(await lockWithin(HANDOVER_MS, client, USE_LOCK, "_shared"))) {
        const reason = "This database is being restored, or a key is being rotated. Try again when that has ended.";
        throw new AppError("conflict", reason);
      }
      keeps = cluster !== undefined && (await tryLock(client, KEEPER_LOCK));
      if (!keeps) cluster?.release();
      if (cluster && !keeps && options.embedded === "own") {
        throw new AppError("conflict", `Reins is already running on ${settings().dataDir}.`);
      }
      if (!options.alone || (await tryLock(client, USE_LOCK))) return client;
      throw new AppError(
        "conflict",
        "Reins is using this database. Stop every `reins start` and `reins worker` first.",
      );
    } catch (error) {
      await client.end();
      throw error;
    }
  }

  async function recover(onFailure: (error: unknown) => void): Promise<void> {
    log.warn("The connection to the database was lost");
    for (let delay = RESTART_DELAY_MS; !closed; delay = RECONNECT_MS) {
      await sleep(delay);
      try {
        if (cluster && (await cluster.start()) !== url) {
          throw new AppError("conflict", "The embedded database stopped, and its port has been taken since.");
        }
        session.client = await attach();
        session.keepAlive(onFailure);
        return log.info("The database is back");
      } catch (err) {
        if (err instanceof AppError && err.code === "conflict") return onFailure(err);
        log.warn({ err }, "The database is still away");
      }
    }
  }

  const session: DatabaseSession = {
    url,
    client: await attach(),
    keepAlive(onFailure): void {
      session.client.once("end", () => {
        if (!closed) recovery = recover(onFailure);
      });
    },
    delayServerStop(): void {
      void tryLock(session.client, DRAIN_LOCK, "_shared").catch(() => undefined);
    },
    async [Symbol.asyncDispose](): Promise<void> {
      using _signals = opened;
      closed = true;
      await recovery;
      if (keeps && options.embedded === "own") {
        const longestDrainMs = CATALOG_LIMITS.timeoutSeconds * 1000 + STOP_GRACE_MS;
        await lockWithin(longestDrainMs, session.client, DRAIN_LOCK).catch(() => undefined);
      }
      if (keeps) await cluster?.stop();
      await session.client.end();
    },
  };
  const opened = opening.move();
  if (interruption?.signal.aborted) await session.client.end();
  interruption?.signal.addEventListener("abort", () => void session.client.end());
  process.env.DATABASE_URL = url;
  return session;
}
