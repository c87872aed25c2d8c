import { isIP } from "node:net";
import type { ConnectionOptions } from "node:tls";
import pg from "pg";
import { AppError } from "@/lib/base/errors";
import { SQL_LIMITS } from "@/lib/base/limits/sql";
import { TOOL_LIMITS } from "@/lib/base/limits/tools";
import { permittedAddresses } from "@/lib/base/outbound/guard";
import { type HostRules, isOwnNetwork } from "@/lib/base/outbound/host-rules";
import { type Address, parseAddress } from "./address";

/** Every value as PostgreSQL wrote it. */
export type TextResult = pg.QueryArrayResult<(string | null)[]>;

const AS_TEXT = { getTypeParser: () => (text: string) => text } as pg.CustomTypesConfig;

/** Whether the server refused a statement and went on listening, which proves that the transaction did not commit. */
export function isRefusal(error: unknown): error is pg.DatabaseError {
  // The severity is translated, so this goes by the classes of a lost connection and of a server that stops.
  return error instanceof pg.DatabaseError && !/^(08|57P|25P0[34]|XX|58)/.test(error.code ?? "");
}

/** The ways to try, in order. A password crosses the internet only to a server that has proved its name. */
function encryptionsFor({ host, sslMode }: Address, rules: HostRules): (ConnectionOptions | false)[] {
  const mode = sslMode ?? (isOwnNetwork(host, rules.only ? [] : rules.privateHosts) ? "prefer" : "verify-full");
  const tls = { rejectUnauthorized: mode === "verify-full", ...(!isIP(host) && { servername: host }) };
  return mode === "disable" ? [false] : mode === "prefer" ? [tls, false] : [tls];
}

/** Given as a function, a missing password is not replaced by this machine's PGPASSWORD or .pgpass. */
function passwordOf({ password }: Address): () => string {
  return () => {
    if (!password) throw new AppError("unauthenticated", "The server asks for a password, and the address has none.");
    return password;
  };
}

/** One connection, for one call. Closing it rolls back whatever it has not committed. */
export class Session {
  readonly #client: pg.Client;
  readonly #signal: AbortSignal;
  readonly #abort = (): void => void this.#client.connection.stream.destroy(this.#signal.reason as Error);
  #bytes = 0;

  private constructor(config: pg.ClientConfig, signal: AbortSignal) {
    // The query under way fails with the same error.
    this.#client = new pg.Client(config).on("error", () => undefined);
    this.#signal = signal;
    signal.addEventListener("abort", this.#abort);
  }

  static async open(url: string, rules: HostRules, signal: AbortSignal): Promise<Session> {
    const address = parseAddress(url);
    const { port, user, database } = address;
    let failure: unknown;
    for (const { address: host } of await permittedAddresses(address.host, port, rules)) {
      for (const ssl of encryptionsFor(address, rules)) {
        signal.throwIfAborted();
        const login = { host, port, user, database, ssl, password: passwordOf(address), enableChannelBinding: true };
        const config = { ...login, application_name: "reins", connectionTimeoutMillis: SQL_LIMITS.connectMs };
        const session = new Session(config, signal);
        try {
          return await session.#connect();
        } catch (error) {
          await session.close();
          failure = error;
          // pg_hba.conf may let this role in only without encryption.
          if (error instanceof pg.DatabaseError && error.code !== "28000") throw error;
          if (!(error instanceof pg.DatabaseError) && !String(error).includes("does not support SSL")) break;
        }
      }
      if (failure instanceof pg.DatabaseError) break;
    }
    throw failure;
  }

  async #connect(): Promise<this> {
    await this.#client.connect();
    const { stream } = this.#client.connection;
    // The driver holds a row until it is whole, and one row can be a gigabyte.
    stream.on("data", ({ length }: Buffer) => {
      this.#bytes += length;
      if (this.#bytes <= TOOL_LIMITS.responseBytes) return;
      stream.destroy(new AppError("too_large", `The result is larger than ${TOOL_LIMITS.responseBytes} bytes.`));
    });
    return this;
  }

  /** Stops receiving, once more has come than a result keeps, until `awaitRoom` settles. */
  pace(awaitRoom: () => Promise<void>): void {
    const { stream } = this.#client.connection;
    const check = (): void => {
      if (this.#bytes <= SQL_LIMITS.resultChars) return;
      stream.off("data", check).pause();
      const resume = (): void => void stream.resume();
      awaitRoom().then(resume, resume);
    };
    stream.on("data", check);
  }

  /** For Reins' own statements. */
  async rows<Row extends pg.QueryResultRow>(text: string, values?: unknown[]): Promise<Row[]> {
    return (await this.#client.query<Row>(text, values)).rows;
  }

  /** For an agent's. The extended protocol takes only one statement, whatever our parser made of the text. */
  run(text: string): Promise<TextResult> {
    const query = { text, rowMode: "array" as const, types: AS_TEXT, queryMode: "extended" };
    return this.#client.query(query);
  }

  async close(): Promise<void> {
    this.#signal.removeEventListener("abort", this.#abort);
    const { stream } = this.#client.connection;
    const timer = setTimeout(() => stream.destroy(), SQL_LIMITS.lockMs);
    await this.#client.end().catch(() => undefined);
    clearTimeout(timer);
  }
}
