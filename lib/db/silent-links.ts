import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { log } from "@/lib/base/log";

const PROBE_TIMEOUT_MS = 5000;
/** Time for an answer that was just on its way to arrive. */
const CONFIRM_MS = 1000;

/** A connection that waits for an answer. */
export interface Suspect {
  /** Its `application_name`, which no other has. */
  name: string;
  socket: Socket;
  /** What it had received when it came under suspicion. */
  bytesRead: number;
  /** Whether it has waited for longer than its statement can take to reach the server. Others are cut only with such a one. */
  overdue: boolean;
}

const BACKENDS = "pg_stat_activity WHERE application_name = ANY ($1)";

const valuesOf = (suspects: Suspect[]): unknown[] => [suspects.map(({ name }) => name)];

/** Those for which no answer is in the making: their backend is gone, or is itself waiting for them. */
async function stuckAmong(probe: pg.Client, suspects: Suspect[]): Promise<Suspect[]> {
  const { rows } = await probe.query<{ name: string }>(
    `SELECT application_name AS name FROM ${BACKENDS} AND wait_event_type IS DISTINCT FROM 'Client'`,
    valuesOf(suspects),
  );
  const working = new Set(rows.map(({ name }) => name));
  return suspects.filter(
    ({ name, socket, bytesRead }) => !working.has(name) && socket.bytesRead === bytesRead && !socket.destroyed,
  );
}

/** The backends end first, so that whoever tries again finds their locks free, and their last commit made or undone. */
async function cut(probe: pg.Client, silent: Suspect[]): Promise<void> {
  log.warn({ count: silent.length }, "Connections to the database have gone silent, and are replaced");
  try {
    for (const waitMs of [0, 2000]) {
      await probe.query(`SELECT pg_terminate_backend(pid, ${waitMs}) FROM ${BACKENDS}`, valuesOf(silent));
    }
  } finally {
    for (const { socket } of silent) socket.destroy(new Error("The connection to the database went silent."));
  }
}

/**
 * Tells silent links from long statements by asking the server over a new connection, and cuts the silent ones. While
 * the server cannot be asked, nothing is cut, since no replacement could be opened either. Never throws.
 */
export async function cutSilentLinks(url: string | undefined, suspects: Suspect[]): Promise<void> {
  const timeouts = { connectionTimeoutMillis: PROBE_TIMEOUT_MS, query_timeout: PROBE_TIMEOUT_MS };
  const probe = new pg.Client({ connectionString: url, ...timeouts }).on("error", () => undefined);
  try {
    await probe.connect();
    // A role that the login takes on may neither see nor end the login's backends.
    await probe.query("SET ROLE NONE");
    let stuck = await stuckAmong(probe, suspects);
    if (!stuck.some(({ overdue }) => overdue)) return;
    // A backend that waited for the lock of one that was cut turns out to be stuck in the next round.
    for (; stuck.length > 0; stuck = await stuckAmong(probe, suspects)) {
      await sleep(CONFIRM_MS);
      const silent = await stuckAmong(probe, stuck);
      if (!silent.some(({ overdue }) => overdue)) return;
      await cut(probe, silent);
    }
  } catch (err) {
    log.warn({ err }, "The database is slow to answer, and could not be asked why");
  } finally {
    void probe.end();
  }
}
