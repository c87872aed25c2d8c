import { LRUCache } from "lru-cache";
import { MEMORY_LIMITS } from "./limits/memory";
import { log } from "./log";
import { processWide } from "./process-wide";
import { SpillFile } from "./spill-file";

/** Short, so that an erased text soon leaves memory too. */
const RECENT_MS = 30_000;
/** What a value or a getter takes besides its characters. */
const VALUE_CHARS = 8;
const GETTER_CHARS = 300;

const store = processWide("spill", () => ({
  file: new SpillFile(),
  recent: new LRUCache<object, string>({
    maxSize: MEMORY_LIMITS.recentTextChars,
    sizeCalculation: (text) => text.length,
    ttl: RECENT_MS,
    ttlAutopurge: true,
  }),
  failing: false,
}));

/** A full disk loses nothing: the bytes then stay in memory, outside the heap. */
function keep(bytes: Buffer): () => Buffer {
  try {
    const spilled = store.file.write(bytes);
    store.failing = false;
    return readerOf(spilled);
  } catch (err) {
    if (!store.failing) log.warn({ err }, "Long texts stay in memory, because the temporary folder cannot be written");
    store.failing = true;
    return holderOf(bytes);
  }
}

// Closures share their function's variables, so each of these is made where the text is out of reach.
const readerOf = (spilled: Parameters<SpillFile["read"]>[0]) => (): Buffer => store.file.read(spilled);
const holderOf = (bytes: Buffer) => (): Buffer => bytes;

function getterOf(read: () => Buffer, encoding: BufferEncoding): () => string {
  return () => {
    let text = store.recent.get(read);
    if (text === undefined) store.recent.set(read, (text = read().toString(encoding)));
    return text;
  };
}

function spillText(text: string): () => string {
  // UTF-8 cannot hold half a surrogate pair.
  const encoding = text.isWellFormed() ? "utf8" : "utf16le";
  return getterOf(keep(Buffer.from(text, encoding)), encoding);
}

/**
 * Moves the long texts inside plain data to the temporary file, and leaves getters in their place, so the data reads
 * as before but can no longer be assigned to. Gives the size of what stays. `moved` lets equal texts share a place.
 */
export function spill(data: object, moved = new Map<string, () => string>()): number {
  let chars = 0;
  const open = [data];
  for (let holder = open.pop(); holder; holder = open.pop()) {
    for (const key of Object.keys(holder)) {
      const field = Object.getOwnPropertyDescriptor(holder, key);
      const value: unknown = field?.value;
      chars += key.length + VALUE_CHARS;
      if (typeof value === "object" && value !== null) open.push(value);
      if (typeof value !== "string") continue;
      if (value.length < MEMORY_LIMITS.longTextChars || !field?.configurable) {
        chars += value.length;
        continue;
      }
      const get = moved.get(value) ?? spillText(value);
      moved.set(value, get);
      Object.defineProperty(holder, key, { get });
      chars += GETTER_CHARS;
    }
  }
  return chars;
}
