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

/** Makes a page from up to `limit + 1` items; the extra one shows that more follow. */
export function toPage<Item>(items: Item[], limit: number, cursorOf: (last: Item) => string): Page<Item> {
  const data = items.slice(0, limit);
  const last = data.at(-1);
  return { data, nextCursor: items.length > limit && last !== undefined ? cursorOf(last) : null };
}
