import { SESSION_LIMITS } from "@/lib/base/limits/sessions";
import type { JournalHead } from "@/lib/journal/events/run";
import { type Digest, noteMiss } from "@/lib/state/digest";
import { charsOfKinds, PAST } from "@/lib/state/past";
import { earlierHeadOf, headsAround, type Related } from "@/lib/state/related";
import type { RunState } from "@/lib/state/run-state";
import { loadHeads } from "./load";
import { cachedDigest, digestKeyOf, loadDigest } from "./load-digest";

interface Wanted {
  digest: Digest<unknown>;
  head: JournalHead;
}

/** What `attempt` throws. It is known by its name, since each bundle of the web app has a class of its own. */
const INCOMPLETE = "DigestsLacking";

export const lacksDigests = (error: unknown): boolean => error instanceof Error && error.name === INCOMPLETE;

/**
 * What the engine holds of a session: the runs around one run, and digests of the earlier ones. Pure code asks for a
 * digest as it goes. One that is not at hand is loaded, and that code runs again, so nothing is read that nobody needs.
 */
export class RelatedRuns extends Map<string, RunState> implements Related {
  readonly #workspaceId: string;
  readonly #maxChars: number;
  readonly #held = new Map<string, unknown>();
  readonly #lacking = new Map<string, Wanted>();
  /** Digests that were given out although they leave something out. */
  readonly #thin = new Map<string, { head: JournalHead; fuller: () => Digest<unknown> | undefined }>();
  #misses = 0;
  #readers = 0;

  constructor(workspaceId: string, maxChars: number = SESSION_LIMITS.judgedChars) {
    super();
    this.#workspaceId = workspaceId;
    this.#maxChars = maxChars;
  }

  /** Loads what every decision about this run needs. */
  async load(state: RunState): Promise<this> {
    await loadHeads(this.#workspaceId, headsAround(state), this);
    const head = earlierHeadOf(state, this);
    if (head) await this.loadDigest(PAST, head);
    return this;
  }

  async loadDigest<Value>(digest: Digest<Value>, head: JournalHead): Promise<Value> {
    const key = digestKeyOf(digest, head);
    if (!this.#held.has(key)) this.#held.set(key, await loadDigest(this.#workspaceId, digest, head));
    this.#lacking.delete(key);
    return this.#held.get(key) as Value;
  }

  #fits({ keeps }: Digest<unknown>, head: JournalHead): boolean {
    return !keeps || charsOfKinds(this.digestAt(PAST, head), keeps) <= this.#maxChars;
  }

  digestAt<Value>(digest: Digest<Value>, head: JournalHead): Value {
    const key = digestKeyOf(digest, head);
    const fits = this.#fits(digest, head);
    const value = fits ? ((this.#held.get(key) as Value) ?? cachedDigest(this.#workspaceId, digest, head)) : undefined;
    if (value === undefined) {
      if (this.#readers === 0) throw new Error(`The digest ${digest.name} was asked for outside \`read\`.`);
      if (fits) this.#lack({ digest, head });
      noteMiss();
      return digest.empty;
    }
    this.#held.set(key, value);
    if (!digest.fuller) return value;
    const past = this.digestAt(PAST, head);
    const room = this.#maxChars - charsOfKinds(past, digest.keeps);
    const fuller = (): Digest<Value> | undefined => digest.fuller?.(value, room, past.resultChars);
    const needed = fuller();
    if (needed) return this.digestAt(needed, head);
    this.#thin.set(key, { head, fuller });
    return value;
  }

  #lack(wanted: Wanted): void {
    this.#lacking.set(digestKeyOf(wanted.digest, wanted.head), wanted);
    this.#misses++;
  }

  #requireNoMissSince(misses: number): void {
    for (const [key, { head, fuller }] of this.#thin) {
      const digest = fuller();
      if (!digest) continue;
      this.#thin.delete(key);
      this.#lack({ digest, head });
    }
    if (this.#misses > misses) throw Object.assign(new Error("A digest is not loaded yet."), { name: INCOMPLETE });
  }

  /** Runs `work` once. If it lacked a digest, what it gave or threw counts for nothing: see `lacksDigests`. */
  async attempt<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const misses = this.#misses;
    this.#readers++;
    try {
      return await work();
    } finally {
      this.#readers--;
      this.#requireNoMissSince(misses);
    }
  }

  async loadLacking(): Promise<void> {
    for (const { digest, head } of this.#lacking.values()) await this.loadDigest(digest, head);
  }

  /** Runs `work`, which must have no effects, until it has had every digest that it asks for. */
  async read<Result>(work: () => Result): Promise<Result> {
    for (;;) {
      try {
        return await this.attempt(work);
      } catch (error) {
        if (!lacksDigests(error)) throw error;
        await this.loadLacking();
      }
    }
  }
}

export function loadRelated(workspaceId: string, state: RunState, maxChars?: number): Promise<RelatedRuns> {
  return new RelatedRuns(workspaceId, maxChars).load(state);
}
