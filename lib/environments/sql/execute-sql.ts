import pg from "pg";
import { AppError, isAppError } from "@/lib/base/errors";
import { isJsonObject, textOf } from "@/lib/base/json";
import { SQL_LIMITS } from "@/lib/base/limits/sql";
import type { Outbound } from "@/lib/base/outbound/dispatcher";
import { whyFailed } from "@/lib/base/outbound/failure";
import { databaseOf } from "@/lib/base/secrets/database-address";
import { Attempt } from "../attempt";
import type { Outcome, Source, ToolRequest } from "../types";
import { makeChange } from "./change";
import { judgedSchema } from "./preview";
import { readSchema, runQuery } from "./read";
import type { PostgresRoute } from "./route";
import { isRefusal, Session } from "./session";
import { parseChange, parseRead } from "./statement";
import { begin, type Transaction } from "./transaction";
import { tryWrite } from "./trial";

/** The server gives up on a statement before the call does, so that the cause is known. */
const STATEMENT_SHARE = 0.9;

const succeeded = (value: object): Pick<Outcome, "status" | "text"> => ({
  status: "succeeded",
  text: JSON.stringify(value),
});

function failureOf(error: unknown, attempt: Attempt, source: Source): Outcome {
  if (isRefusal(error)) {
    const text = [`${error.message} (SQLSTATE ${error.code})`, error.detail, error.hint].filter(Boolean).join("\n");
    const status = error.code === "53300" ? "not_sent" : "failed";
    return { status, text, source, ...(error.code?.startsWith("28") && { credentialRefused: true }) };
  }
  if (isAppError(error) && error.code !== "unavailable" && error.code !== "unauthenticated")
    return { status: "failed", text: `${error.message}${error.code === "too_large" ? " Ask for less." : ""}`, source };
  return attempt.broken(error, source);
}

/** Makes one attempt at one of a PostgreSQL connection's tools, and never throws. */
export async function executeSql(route: PostgresRoute, request: ToolRequest, outbound: Outbound): Promise<Outcome> {
  const url = route.name === "execute" || route.name === "preview" ? (route.writeUrl ?? route.url) : route.url;
  const source: Source = { kind: "postgres", database: databaseOf(url) };
  const attempt = new Attempt(request);
  const connect = (signal: AbortSignal): Promise<Session> => Session.open(url, outbound.rules(), signal);
  let session: Session | undefined;

  async function open(mode: "READ ONLY" | "READ WRITE", maxMs = Infinity): Promise<Transaction> {
    session = await connect(attempt.signal);
    // A trial holds row locks, so it never waits.
    if (mode === "READ ONLY") session.pace(() => attempt.awaitRoom());
    const transaction = await begin(session, mode, Math.min(maxMs, request.timeoutSeconds * 1000 * STATEMENT_SHARE));
    if (route.name !== "execute") attempt.beforeSend();
    return transaction;
  }

  async function perform(): Promise<Pick<Outcome, "status" | "text">> {
    const args = request.arguments;
    switch (route.name) {
      case "schema":
        return succeeded(await readSchema(await open("READ ONLY"), textOf(args.table) || undefined));
      case "query": {
        const statement = await parseRead(textOf(args.sql));
        return succeeded(await runQuery(await open("READ ONLY"), statement));
      }
      case "preview": {
        const statement = await parseChange(textOf(isJsonObject(args.arguments) ? args.arguments.sql : undefined));
        const show = await tryWrite(await open("READ WRITE", SQL_LIMITS.trialMs), statement);
        return succeeded({ show, expect: judgedSchema.parse(show) });
      }
      case "execute": {
        const statement = await parseChange(textOf(args.sql));
        return makeChange(await open("READ WRITE"), statement, attempt, connect);
      }
    }
  }

  try {
    return { ...(await perform()), source };
  } catch (error) {
    return failureOf(error, attempt, source);
  } finally {
    attempt.end();
    await session?.close();
  }
}

/** Signs in at each address. Throws an `invalid` AppError that says why one cannot be used. */
export async function checkDatabase(urls: string[], outbound: Outbound): Promise<void> {
  for (const url of urls) {
    let session: Session | undefined;
    try {
      session = await Session.open(url, outbound.rules(), AbortSignal.timeout(SQL_LIMITS.connectMs));
      await begin(session, "READ ONLY", SQL_LIMITS.connectMs);
    } catch (error) {
      const cause = error instanceof pg.DatabaseError ? error.message : whyFailed(error);
      throw new AppError("invalid", `Could not use ${databaseOf(url)}: ${cause}`);
    } finally {
      await session?.close();
    }
  }
}
