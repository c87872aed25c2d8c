import type pg from "pg";
import { clock } from "@/lib/base/clock";
import { AppError } from "@/lib/base/errors";
import {
  decodeKey,
  fingerprintOf,
  hasKey,
  KEY_NAMES,
  type KeyName,
  keySource,
  keyVariable,
  nextKeyFile,
  readKey,
  writeKeyFile,
} from "@/lib/base/keys";
import { closeJobs, enqueue } from "@/lib/db/jobs";
import { requireMatchingKeys, storedFingerprints } from "@/lib/db/key-check";
import { applyMigration, pendingMigrations, readMigrations } from "@/lib/db/migrate";
import { appendToWorkspace } from "@/lib/journal/append-to-workspace";
import { JOBS } from "../background";
import { type Keys, readHeader, type WaitingJob } from "../backup/format";
import { keysFileOf, readKeysFile } from "../backup/keys-file";
import { loadBackup } from "../backup/load";
import { markOf, readMark, writeMark } from "../backup/restored-mark";
import { openSession } from "../database-session";

export async function restore(file: string, options: { resume?: boolean }): Promise<void> {
  const header = await readHeader(file);
  const keys = { ...readKeysFile(file), ...header.keys };
  const missing = KEY_NAMES.find((name) => !keys[name] && !hasKey(name));
  if (missing) {
    const advice = `Put ${keysFileOf(file)} beside the backup, or set ${keyVariable(missing)}.`;
    throw new AppError("conflict", `The ${missing} key of this backup is missing. ${advice}`);
  }
  await using session = await openSession({ embedded: "borrow", create: true, alone: true });
  const { client } = session;
  const mark = markOf(file, header);
  const isDone = (await readMark(client)) === mark;

  if (!isDone) {
    await client.query("BEGIN");
    const jobs = await loadBackup(client, file, header);
    for (const migration of pendingMigrations(readMigrations(), header.migrations))
      await applyMigration(client, migration);
    const newKeys = await checkKeys(client, keys, keysFileOf(file));
    if (!options.resume) await stopAll(client);
    await enqueueAgain(client, jobs).finally(closeJobs);
    await writeMark(client, mark);
    // As in a rotation, a key waits beside its place until the database that needs it has been committed.
    for (const { name, key } of newKeys) writeKeyFile(nextKeyFile(name), key);
    await client.query("COMMIT");
  }
  await requireMatchingKeys(client);

  console.log(
    isDone
      ? `The backup of ${header.createdAt} is already restored here, in full.`
      : `Restored the backup of ${header.createdAt}.`,
  );
  const { rows: stopped } = await client.query<{ name: string }>(
    `SELECT name FROM "Workspace" WHERE stopped ORDER BY 1`,
  );
  if (stopped.length > 0) {
    console.log(`The stop switch is on in: ${stopped.map(({ name }) => name).join(", ")}.`);
    if (options.resume) return;
    console.log(
      "Limits and runs know nothing of calls that were sent after the backup. An owner should check, then lift it.",
    );
  }
}

/** Refuses unless every key is the backup's. Gives those that this install still lacks. */
async function checkKeys(client: pg.ClientBase, keys: Keys, source: string): Promise<{ name: KeyName; key: Buffer }[]> {
  const given = KEY_NAMES.flatMap((name) =>
    keys[name] ? [{ name, key: decodeKey(keys[name], `A key in ${source}`) }] : [],
  );
  const fingerprints = await storedFingerprints(client);
  if (given.some(({ name, key }) => fingerprintOf(key) !== fingerprints.get(name))) {
    throw new AppError("conflict", `${source} holds the keys of another backup.`);
  }
  const other = KEY_NAMES.find((name) => hasKey(name) && fingerprintOf(readKey(name)) !== fingerprints.get(name));
  if (other) {
    const advice = keys[other] ? "Remove it first." : "Put the backup's in its place.";
    throw new AppError("conflict", `${keySource(other)} holds another key than the backup's. ${advice}`);
  }
  return given.filter(({ name }) => !hasKey(name));
}

/** The backup knows nothing of calls that were sent after it was taken, so a run or a limit could let one go twice. */
async function stopAll(client: pg.ClientBase): Promise<void> {
  const { rows } = await client.query<{ id: string }>(
    `UPDATE "Workspace" SET stopped = true WHERE NOT stopped RETURNING id`,
  );
  for (const { id } of rows) {
    // Named by its id, because nothing can be masked until the keys are in place.
    const target = { kind: "workspace", id, name: id };
    const data = { by: "operator", target, after: { reason: "Restored from a backup." } } as const;
    await appendToWorkspace(client, id, [{ type: "workspace.stopped", data }]);
  }
}

async function enqueueAgain(client: pg.ClientBase, jobs: WaitingJob[]): Promise<void> {
  for (const { job: name, data, dueAt } of jobs) {
    const job = JOBS.find((known) => known.name === name);
    const delaySeconds = Math.max(0, Math.ceil((dueAt - clock.now()) / 1000));
    if (job) await enqueue(job, data as never, { client, delaySeconds });
  }
}
