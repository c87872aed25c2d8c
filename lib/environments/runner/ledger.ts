import { existsSync, mkdirSync, readFileSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { clock, DAY_MS } from "@/lib/base/clock";
import { syncToDisk } from "@/lib/base/descriptors";
import { FULL_DISK_RETRY_MS } from "@/lib/base/full-disk";
import { newId } from "@/lib/base/ids";
import { LINK_LIMITS } from "@/lib/base/limits/runners";
import { type AttemptRef, MESSAGES, type Received, keyOf } from "./protocol";

export type RunnerReport = Received<"report">;

/**
 * What a runner started and finished, as files. `KEY.started` is on disk before a call has any effect, `KEY.report`
 * holds its result until the server has that, and then `KEY.started` becomes `KEY.delivered`.
 */
export class Ledger {
  /** Changes if the folder is lost, which tells the server that this ledger cannot speak for earlier calls. */
  readonly id: string;
  readonly #dir: string;
  /** Reports that the disk has not taken yet. */
  readonly #unsaved = new Map<string, RunnerReport>();

  constructor(dir: string) {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    this.#dir = dir;
    this.id = this.remember("id", newId("ledger"));
  }

  /** The value first stored under this name. */
  remember(name: string, value: string): string {
    if (!existsSync(this.#path(name))) this.#write(name, value);
    return readFileSync(this.#path(name), "utf8");
  }

  /** True only once for an attempt, whichever process asks. */
  start(attempt: AttemptRef): boolean {
    const wasDelivered = (): boolean => existsSync(this.#path(`${keyOf(attempt)}.delivered`));
    try {
      writeFileSync(this.#path(`${keyOf(attempt)}.started`), "", { flag: "wx", mode: 0o600, flush: true });
      syncToDisk(this.#dir);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EEXIST" || wasDelivered()) return false;
      throw error;
    }
    return !wasDelivered();
  }

  /** Never fails. While the disk refuses a report, it is kept in memory, and can be delivered all the same. */
  finish(report: RunnerReport): void {
    const key = keyOf(report);
    try {
      this.#write(`${key}.report`, JSON.stringify(report));
      this.#unsaved.delete(key);
    } catch {
      this.#unsaved.set(key, report);
      setTimeout(() => this.#unsaved.has(key) && this.finish(report), FULL_DISK_RETRY_MS).unref();
    }
  }

  reportOf(attempt: AttemptRef): RunnerReport | undefined {
    const name = `${keyOf(attempt)}.report`;
    return existsSync(this.#path(name)) ? this.#read(name) : this.#unsaved.get(keyOf(attempt));
  }

  undelivered(): RunnerReport[] {
    return this.#names(".report").map((name) => this.#read(name));
  }

  delivered(attempt: AttemptRef): void {
    const key = keyOf(attempt);
    this.#unsaved.delete(key);
    // A rename needs no room on the disk.
    if (existsSync(this.#path(`${key}.started`))) {
      renameSync(this.#path(`${key}.started`), this.#path(`${key}.delivered`));
      syncToDisk(this.#dir);
    } else this.#write(`${key}.delivered`, "");
    rmSync(this.#path(`${key}.report`), { force: true });
  }

  /** Forgets calls whose results the server took long ago. */
  prune(): void {
    const oldest = clock.now() - LINK_LIMITS.ledgerDays * DAY_MS;
    for (const name of this.#names(".delivered")) {
      if (statSync(this.#path(name)).mtimeMs < oldest) rmSync(this.#path(name));
    }
  }

  #path(name: string): string {
    return join(this.#dir, name);
  }

  #names(ending: string): string[] {
    return readdirSync(this.#dir).filter((name) => name.endsWith(ending));
  }

  #read(name: string): RunnerReport {
    return MESSAGES.report.request.parse(JSON.parse(readFileSync(this.#path(name), "utf8")));
  }

  #write(name: string, content: string): void {
    const draft = this.#path(`${name}.${process.pid}.draft`);
    try {
      writeFileSync(draft, content, { mode: 0o600, flush: true });
      renameSync(draft, this.#path(name));
    } finally {
      rmSync(draft, { force: true });
    }
    syncToDisk(this.#dir);
  }
}
