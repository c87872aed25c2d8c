import pg from "pg";
import { currentShare } from "@/lib/base/fair-share";
import { CONNECTION_WAIT_MS } from "@/lib/base/limits/operations";
import { BusyError } from "./busy";

/** Connections that a workspace leaves free for others. One that holds fewer leaves only as many as it holds. */
const SPARE_CONNECTIONS = 2;

interface Share {
  held: number;
  waiting: Set<() => void>;
}

type Connected = (error: Error | undefined, client: pg.PoolClient | undefined, done: (error?: Error) => void) => void;

/**
 * A pool that workspaces share. Each has a queue of its own, a free connection goes to the one that holds the fewest,
 * and busy ones never take the last. So a workspace that holds none gets one at once, whatever the others are doing.
 */
export class SharedPool extends pg.Pool {
  /** Those that hold or want a connection, the one served longest ago first. */
  private readonly shares = new Map<string, Share>();
  private free = this.options.max;

  // `query` and Prisma both come through here.
  override connect(): Promise<pg.PoolClient>;
  override connect(callback: Connected): void;
  override connect(callback?: Connected): Promise<pg.PoolClient> | void {
    const connecting = this.connectFor(currentShare());
    if (!callback) return connecting;
    connecting.then(
      (client) => callback(undefined, client, (error) => client.release(error)),
      (error: Error) => callback(error, undefined, () => undefined),
    );
  }

  private async connectFor(name: string): Promise<pg.PoolClient> {
    const share = this.shares.get(name) ?? { held: 0, waiting: new Set() };
    this.shares.set(name, share);
    if (share.waiting.size === 0 && this.mayTake(share)) this.take(share);
    else await this.waitInQueue(name, share);
    const client = await super.connect().catch((error: unknown) => {
      this.giveBack(name, share);
      throw error;
    });
    // The pool gives a client a new `release` each time, which throws if it is called twice.
    const release = client.release.bind(client);
    client.release = (error): void => {
      release(error);
      this.giveBack(name, share);
    };
    return client;
  }

  private mayTake({ held }: Share): boolean {
    return this.free > Math.min(held, SPARE_CONNECTIONS);
  }

  private take(share: Share): void {
    share.held++;
    this.free--;
  }

  private waitInQueue(name: string, share: Share): Promise<void> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        share.waiting.delete(admit);
        this.forgetIfIdle(name, share);
        reject(
          new BusyError(`No connection to the database was free within ${CONNECTION_WAIT_MS / 1000} s. Try again.`),
        );
      }, CONNECTION_WAIT_MS);
      function admit(): void {
        clearTimeout(timer);
        resolve();
      }
      share.waiting.add(admit);
    });
  }

  private giveBack(name: string, share: Share): void {
    share.held--;
    this.free++;
    this.forgetIfIdle(name, share);
    while (this.admitNext());
  }

  private forgetIfIdle(name: string, { held, waiting }: Share): void {
    if (held === 0 && waiting.size === 0) this.shares.delete(name);
  }

  private admitNext(): boolean {
    let next: [string, Share] | undefined;
    for (const entry of this.shares) {
      if (entry[1].waiting.size > 0 && entry[1].held < (next?.[1].held ?? Infinity)) next = entry;
      if (next?.[1].held === 0) break;
    }
    if (!next || !this.mayTake(next[1])) return false;
    const [name, share] = next;
    const [admit] = share.waiting;
    if (!admit) return false;
    share.waiting.delete(admit);
    this.take(share);
    this.shares.delete(name);
    this.shares.set(name, share);
    admit();
    return true;
  }
}
