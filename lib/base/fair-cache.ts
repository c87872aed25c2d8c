interface Entry {
  key: string;
  value: unknown;
  weight: number;
  usedAt: number;
  /** Its place in its share's list. */
  index: number;
}

interface Share {
  byKey: Map<string, Entry>;
  list: Entry[];
  weight: number;
}

/**
 * A cache of bounded weight that workspaces share. Room is taken from the workspace that holds most, so none can flush
 * another's fair share. The victim is the older of two random entries: with strict LRU, sessions that take turns and
 * are together a little too large would all miss every time.
 */
export class FairCache {
  readonly #shares = new Map<string, Share>();
  readonly #maxWeight: number;
  readonly #idleMs: number;
  #weight = 0;
  #sweeping = false;

  constructor(maxWeight: number, idleMs: number) {
    this.#maxWeight = maxWeight;
    this.#idleMs = idleMs;
  }

  get(workspaceId: string, key: string): unknown {
    const entry = this.#shares.get(workspaceId)?.byKey.get(key);
    if (entry) entry.usedAt = performance.now();
    return entry?.value;
  }

  /** The newest entry is always kept, since one that is larger than the cache costs most to make again. */
  set(workspaceId: string, key: string, value: unknown, weight: number): void {
    this.delete(workspaceId, key);
    const share: Share = this.#shares.get(workspaceId) ?? { byKey: new Map(), list: [], weight: 0 };
    const entry = { key, value, weight, usedAt: performance.now(), index: share.list.length };
    this.#shares.set(workspaceId, share);
    share.byKey.set(key, entry);
    share.list.push(entry);
    share.weight += weight;
    this.#weight += weight;
    while (this.#weight > this.#maxWeight && this.#evictFor(share, entry));
    if (!this.#sweeping) this.#sweepSoon();
  }

  delete(workspaceId: string, key: string): void {
    const share = this.#shares.get(workspaceId);
    const entry = share?.byKey.get(key);
    if (!share || !entry) return;
    const last = share.list.pop();
    if (last && last !== entry) share.list[entry.index] = Object.assign(last, { index: entry.index });
    share.byKey.delete(key);
    share.weight -= entry.weight;
    this.#weight -= entry.weight;
    if (share.list.length === 0) this.#shares.delete(workspaceId);
  }

  /** One workspace's entries, or all. */
  clear(workspaceId?: string): void {
    for (const [id, share] of this.#shares) {
      if (workspaceId !== undefined && id !== workspaceId) continue;
      this.#weight -= share.weight;
      this.#shares.delete(id);
    }
  }

  /** False if only the newest entry could go. However large that is, a quarter of the cache stays for the rest. */
  #evictFor(own: Share, newest: Entry): boolean {
    const candidates = [...this.#shares].filter(([, share]) => share !== own || share.list.length > 1);
    if (candidates.length === 0 || this.#weight - newest.weight <= this.#maxWeight / 4) return false;
    const [workspaceId, share] = candidates.reduce((a, b) => (b[1].weight > a[1].weight ? b : a));
    const others = share.list.length - (share === own ? 1 : 0);
    const pick = (): Entry | undefined => {
      const index = Math.floor(Math.random() * others);
      return share.list[share === own && index >= newest.index ? index + 1 : index];
    };
    const [a, b] = [pick(), pick()];
    if (a && b) this.delete(workspaceId, (a.usedAt <= b.usedAt ? a : b).key);
    return true;
  }

  #sweepSoon(): void {
    this.#sweeping = true;
    setTimeout(() => this.#dropIdle(), this.#idleMs / 4).unref();
  }

  #dropIdle(): void {
    const since = performance.now() - this.#idleMs;
    for (const [workspaceId, { byKey }] of this.#shares)
      for (const { key, usedAt } of byKey.values()) if (usedAt < since) this.delete(workspaceId, key);
    this.#sweeping = false;
    if (this.#shares.size > 0) this.#sweepSoon();
  }
}
