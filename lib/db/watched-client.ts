import { randomBytes } from "node:crypto";
import type { Socket } from "node:net";
import { Writable } from "node:stream";
import pg from "pg";
import { processWide } from "@/lib/base/process-wide";
import { readDatabaseClock } from "./database-clock";
import { noteDatabaseError } from "./outage";
import { cutSilentLinks, type Suspect } from "./silent-links";

// Waits are counted in ticks, so that time in which this process stood still is not held against a connection.
const TICK_MS = 1000;
const CONNECT_TICKS = 10;
const PING_TICKS = 15;
/** After this long without a byte of an answer, the server is asked whether it is at work on one. */
const SUSPECT_TICKS = 3;
/** How often it is asked again about a long statement. */
const RECHECK_TICKS = 5;
/** The server says nothing while a large statement travels to it, at no less than this rate. */
const UPLOAD_BYTES_PER_TICK = 100_000;

// The name tells its backend from others, which a pid does not: a pooler hands a backend on to its next client.
// With keepalives, the server frees the locks of a machine that has vanished.
const INTRODUCE = `SELECT
  set_config('application_name', ltrim(left(current_setting('application_name'), 40) || ' ' || $1), false) AS name,
  set_config('tcp_keepalives_idle', '10', false), set_config('tcp_keepalives_interval', '5', false),
  set_config('tcp_keepalives_count', '3', false)`;

/** The server announces these whenever they change. */
const READ_ONLY_SETTINGS = ["default_transaction_read_only", "in_hot_standby"];

type ParameterStatus = Record<"parameterName" | "parameterValue", string>;
type Connected = ((error: Error) => void) | ((error: null, client: pg.Client) => void);

const watch = processWide<{ clients: Set<WatchedClient>; timer?: NodeJS.Timeout; asking?: boolean }>(
  "watched-clients",
  () => ({ clients: new Set() }),
);

/**
 * Every connection to Reins's own database is one of these. If it goes silent, it fails as a broken one does, and its
 * owner opens another. It is watched through its socket's counters, so a query costs nothing more.
 */
export class WatchedClient extends pg.Client {
  unansweredTicks = 0;
  ticksSincePing = 0;
  /** Kept by `pg`. */
  declare private readonly readyForQuery?: boolean;
  declare private readonly _activeQuery?: unknown;
  /** Hidden from whatever prints this object, since it holds the password. */
  readonly #url: string | undefined;
  private readonly readOnlyCauses = new Set<string>();
  /** Its `application_name`, once it is open. */
  private name?: string;
  private bytesRead = 0;
  private bytesWritten = 0;
  /** What had been written at a time before the unanswered statement. */
  private bytesAnswered = 0;
  private nextCheck = SUSPECT_TICKS;

  constructor(config: pg.ClientConfig = {}) {
    super({ ...config, keepAlive: true, keepAliveInitialDelayMillis: 10_000 });
    this.#url = config.connectionString;
    // A lost connection also rejects the query in flight, which is where it is handled.
    this.on("error", noteDatabaseError);
    this.connection.on("errorMessage", noteDatabaseError);
    this.connection.on("parameterStatus", ({ parameterName, parameterValue }: ParameterStatus) => {
      if (!READ_ONLY_SETTINGS.includes(parameterName)) return;
      if (parameterValue === "on") this.readOnlyCauses.add(parameterName);
      else this.readOnlyCauses.delete(parameterName);
    });
  }

  get url(): string | undefined {
    return this.#url;
  }

  get readOnly(): boolean {
    return this.readOnlyCauses.size > 0;
  }

  get needsCheck(): boolean {
    return this.name !== undefined && this.unansweredTicks >= this.nextCheck;
  }

  override connect(): Promise<this>;
  override connect(callback: Connected): void;
  override connect(callback?: Connected): Promise<this> | void {
    const opened = this.open();
    if (!callback) return opened;
    const done = callback as (error: unknown, client?: this) => void;
    opened.then((client) => done(null, client), done);
  }

  private async open(): Promise<this> {
    watch.clients.add(this);
    watch.timer ??= setInterval(tick, TICK_MS).unref();
    this.once("end", () => watch.clients.delete(this));
    try {
      await super.connect();
      const { rows } = await this.query<{ name: string }>(INTRODUCE, [`reins-${randomBytes(8).toString("hex")}`]);
      await readDatabaseClock(this);
      this.name = rows[0]?.name;
      return this;
    } catch (error) {
      noteDatabaseError(error);
      watch.clients.delete(this);
      this.socket.destroy();
      throw error;
    }
  }

  private get socket(): Socket {
    return this.connection.stream as Socket;
  }

  /** In a `COPY FROM` that has sent all that it was given, it is the server that waits. */
  private get awaitsOwnInput(): boolean {
    const copy = this._activeQuery;
    return copy instanceof Writable && !copy.writableEnded && copy.writableLength === 0;
  }

  observe(): void {
    const { bytesRead, bytesWritten, writableEnded } = this.socket;
    // Closing waits for the server too.
    const waiting = (!this.readyForQuery || writableEnded) && !this.socket.isPaused();
    if (waiting && bytesRead === this.bytesRead) {
      if (!this.awaitsOwnInput) this.unansweredTicks++;
    } else {
      this.unansweredTicks = 0;
      this.nextCheck = SUSPECT_TICKS;
      this.bytesAnswered = this.bytesWritten;
    }
    this.bytesRead = bytesRead;
    this.bytesWritten = bytesWritten;
    this.ticksSincePing++;
    if (!this.name && this.unansweredTicks >= CONNECT_TICKS) {
      this.socket.destroy(new Error(`The database did not answer within ${CONNECT_TICKS} s`));
    }
  }

  /** Never inside a transaction, where it would keep the server from dropping one that was abandoned. */
  ping(): void {
    if (!this.name || !this.readyForQuery || this.getTransactionStatus() !== "I") return;
    this.ticksSincePing = 0;
    readDatabaseClock(this).catch(() => undefined);
  }

  asSuspect(): Suspect[] {
    const { name, socket, bytesRead, unansweredTicks } = this;
    if (!name || unansweredTicks === 0) return [];
    if (unansweredTicks >= SUSPECT_TICKS) this.nextCheck = unansweredTicks + RECHECK_TICKS;
    const uploadTicks = Math.floor((this.bytesWritten - this.bytesAnswered) / UPLOAD_BYTES_PER_TICK);
    return [{ name, socket, bytesRead, overdue: unansweredTicks >= SUSPECT_TICKS + uploadTicks }];
  }
}

function tick(): void {
  const clients = [...watch.clients];
  for (const client of clients) client.observe();
  // What silences one link has often silenced all, so the idle ones are tried at the first sign.
  const doubt = clients.some(({ unansweredTicks }) => unansweredTicks === 2);
  for (const client of clients) if (doubt || client.ticksSincePing >= PING_TICKS) client.ping();
  const due = clients.find((client) => client.needsCheck);
  if (!due || watch.asking) return;
  watch.asking = true;
  const suspects = clients.filter(({ url }) => url === due.url).flatMap((client) => client.asSuspect());
  void cutSilentLinks(due.url, suspects).finally(() => (watch.asking = false));
}
