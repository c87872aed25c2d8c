import { z } from "zod";
import { FIELD_LIMITS } from "./limits/fields";

export const pageQuerySchema = z.object({
  limit: z.coerce.number().int().min(1).max(FIELD_LIMITS.pageItems).default(100),
  cursor: z
    .string()
    .regex(/^[\w:.-]{1,200}$/, "Use the nextCursor of the previous page.")
    .optional(),
});
export type PageQuery = z.infer<typeof pageQuerySchema>;

export interface Page<Item> {
  data: Item[];
  nextCursor: string | null;
}

/** About how long a value is as JSON, without writing it. */
export function sizeOf(value: unknown): number {
  if (typeof value === "string") return Buffer.byteLength(value) + 2;
  if (typeof value !== "object" || value === null) return 4;
  if (Array.isArray(value)) return value.reduce((sum: number, item) => sum + sizeOf(item) + 1, 2);
  return Object.entries(value).reduce((sum, [key, item]) => sum + key.length + sizeOf(item) + 4, 2);
}

/** How many of these fit on a page in bytes. The first always does. */
export function countOnPage<Item>(
  items: readonly Item[],
  bytesOf: (item: Item, index: number) => number = sizeOf,
): number {
  let bytes = 0;
  return (
    items.findIndex((item, index) => (bytes += bytesOf(item, index)) >= FIELD_LIMITS.pageBytes) + 1 || items.length
  );
}

/** Makes a page from up to `limit + 1` items; the extra one shows that more follow. Large items make a shorter page. */
export function toPage<Item>(
  items: Item[],
  limit: number,
  cursorOf: (last: Item) => string,
  bytesOf?: (item: Item) => number,
): Page<Item> {
  const data = items.slice(0, countOnPage(items.slice(0, limit), bytesOf));
  const last = data.at(-1);
  return { data, nextCursor: items.length > data.length && last !== undefined ? cursorOf(last) : null };
}

/** The first `limit` items of a list, however short its pages are. */
export async function* firstItems<Item>(
  { limit, cursor }: PageQuery,
  read: (query: PageQuery) => Promise<Page<Item> | undefined>,
): AsyncGenerator<Item> {
  for (let left = limit, next: string | null | undefined = cursor; left > 0 && next !== null; ) {
    const page = await read({ limit: left, cursor: next });
    if (!page) return;
    yield* page.data;
    left -= page.data.length;
    next = page.nextCursor;
  }
}

/** The items for `toPage`, read a few at a time, for a list whose rows are themselves large. */
export async function readUntilFull<Item>(
  limit: number,
  read: (take: number, last?: Item) => Promise<Item[]>,
): Promise<Item[]> {
  const items: Item[] = [];
  for (let take = 2, bytes = 0; items.length <= limit; ) {
    const more = await read(take, items.at(-1));
    items.push(...more);
    if (more.length < take || bytes >= FIELD_LIMITS.pageBytes) break;
    const size = sizeOf(more);
    bytes += size;
    const room = Math.ceil(((FIELD_LIMITS.pageBytes - bytes) * take) / size);
    take = Math.max(1, Math.min(4 * take, room, limit + 1 - items.length));
  }
  return items;
}
