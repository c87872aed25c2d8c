interface Waiter {
  amount: number;
  admit: () => void;
}

interface Share {
  held: number;
  waiting: Waiter[];
}

/** An amount of memory that workspaces share. None gets more than half, and whichever holds least is served first. */
export class Room {
  readonly #size: number;
  readonly #oneEach: boolean;
  readonly #shares = new Map<string, Share>();
  #used = 0;

  /** With `oneEach`, a workspace that holds nothing never waits. That is for room which an outside server can tie up. */
  constructor(size: number, { oneEach = false } = {}) {
    this.#size = size;
    this.#oneEach = oneEach;
  }

  /** Waits for room, which is held until it is disposed of. Rejects if the signal aborts first. */
  async take(workspaceId: string, wanted: number, signal?: AbortSignal): Promise<Disposable> {
    signal?.throwIfAborted();
    const share = this.#shares.get(workspaceId) ?? { held: 0, waiting: [] };
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const waiter = { amount: Math.min(wanted, this.#size / 2), admit: resolve };
    const leave = (): void => {
      if (!share.waiting.includes(waiter)) return;
      share.waiting = share.waiting.filter((other) => other !== waiter);
      reject(signal?.reason);
      this.#admit();
    };
    share.waiting.push(waiter);
    this.#shares.set(workspaceId, share);
    signal?.addEventListener("abort", leave);
    this.#admit();
    await promise.finally(() => signal?.removeEventListener("abort", leave));
    return {
      [Symbol.dispose]: () => {
        share.held -= waiter.amount;
        this.#used -= waiter.amount;
        waiter.amount = 0;
        this.#admit();
      },
    };
  }

  #admit(): void {
    for (let next = this.#next(); next; next = this.#next()) {
      const [workspaceId, share, waiter] = next;
      // Nobody overtakes, or small amounts could keep a large one waiting for ever.
      if (this.#used + waiter.amount > this.#size && !(this.#oneEach && share.held === 0)) return;
      share.waiting.shift();
      share.held += waiter.amount;
      this.#used += waiter.amount;
      // Among equals it now comes last.
      this.#shares.delete(workspaceId);
      this.#shares.set(workspaceId, share);
      waiter.admit();
    }
  }

  #next(): [string, Share, Waiter] | undefined {
    let next: [string, Share, Waiter] | undefined;
    for (const [workspaceId, share] of this.#shares) {
      const [waiter] = share.waiting;
      if (!waiter && share.held === 0) this.#shares.delete(workspaceId);
      if (!waiter || share.held + waiter.amount > this.#size / 2) continue;
      if (!next || share.held < next[1].held) next = [workspaceId, share, waiter];
    }
    return next;
  }
}
