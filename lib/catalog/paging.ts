import { AppError } from "@/lib/base/errors";
import { sha256Hex } from "@/lib/base/hash";
import { type Page, type PageQuery, toPage } from "@/lib/base/page";

/** One page of a list that is loaded whole, as configuration is. A tool's id is any text, so the cursor is its hash. */
export function pageBy<Item>(items: Item[], { limit, cursor }: PageQuery, keyOf: (item: Item) => string): Page<Item> {
  const cursorOf = (item: Item): string => sha256Hex(keyOf(item)).slice(0, 32);
  const start = cursor === undefined ? 0 : items.findIndex((item) => cursorOf(item) === cursor) + 1;
  if (cursor !== undefined && start === 0)
    throw new AppError("conflict", "The list has changed. Read it from the start.");
  return toPage(items.slice(start, start + limit + 1), limit, cursorOf);
}
