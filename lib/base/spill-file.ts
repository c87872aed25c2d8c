import { createCipheriv, randomBytes } from "node:crypto";
import { ftruncateSync, openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { orUndefined } from "./or-undefined";

const BLOCK_BYTES = 4096;

type Extent = readonly [start: number, length: number];

/** Where some bytes are. They are kept for as long as this object is reachable. */
export interface Spilled {
  readonly extents: readonly Extent[];
  readonly bytes: number;
  readonly nonce: string;
}

/**
 * A process's temporary file. It has no name and its key is only in memory, so nothing in it outlives the process or
 * escapes an erasure. It is synchronous because the fold and the gate are.
 */
export class SpillFile {
  readonly #key = randomBytes(32);
  readonly #collected = new FinalizationRegistry<readonly Extent[]>((extents) => this.#release(extents));
  #descriptor?: number;
  #free: Extent[] = [];
  #end = 0;
  #inUse = 0;

  /** Throws if the disk is full or read-only. */
  write(plain: Buffer): Spilled {
    const descriptor = (this.#descriptor ??= openNameless());
    const spilled = {
      extents: this.#allocate(plain.length),
      bytes: plain.length,
      nonce: randomBytes(16).toString("hex"),
    };
    try {
      transfer(spilled, this.#crypt(spilled, plain), (piece, at) => writeSync(descriptor, piece, 0, piece.length, at));
    } catch (error) {
      this.#release(spilled.extents);
      throw error;
    }
    this.#collected.register(spilled, spilled.extents);
    return spilled;
  }

  read(spilled: Spilled): Buffer {
    const sealed = Buffer.allocUnsafe(spilled.bytes);
    transfer(spilled, sealed, (piece, at) => readSync(this.#descriptor ?? -1, piece, 0, piece.length, at));
    return this.#crypt(spilled, sealed);
  }

  /** In counter mode, encrypting and decrypting are the same. */
  #crypt({ nonce }: Spilled, bytes: Buffer): Buffer {
    return createCipheriv("aes-256-ctr", this.#key, Buffer.from(nonce, "hex")).update(bytes);
  }

  #allocate(bytes: number): Extent[] {
    const extents: Extent[] = [];
    for (let left = Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES; left > 0; ) {
      const [start, length] = this.#free.pop() ?? [this.#end, left];
      const taken = Math.min(length, left);
      if (taken < length) this.#free.push([start + taken, length - taken]);
      extents.push([start, taken]);
      this.#end = Math.max(this.#end, start + taken);
      left -= taken;
    }
    this.#inUse++;
    return extents;
  }

  #release(extents: readonly Extent[]): void {
    for (const extent of extents) this.#free.push(extent);
    if (--this.#inUse > 0) return;
    [this.#free, this.#end] = [[], 0];
    orUndefined(() => ftruncateSync(this.#descriptor ?? -1));
  }
}

function openNameless(): number {
  const path = join(/* turbopackIgnore: true */ tmpdir(), `reins-spill-${randomBytes(12).toString("hex")}`);
  const descriptor = openSync(/* turbopackIgnore: true */ path, "wx+", 0o600);
  unlinkSync(/* turbopackIgnore: true */ path);
  return descriptor;
}

function transfer({ extents }: Spilled, bytes: Buffer, move: (piece: Buffer, at: number) => number): void {
  let offset = 0;
  for (const [start, length] of extents) {
    const piece = bytes.subarray(offset, (offset += length));
    if (move(piece, start) !== piece.length) throw new Error("The temporary file took or gave only part of a text.");
  }
}
