import { isJsonObject } from "@/lib/base/json";
import { checkSchema } from "@/lib/base/json-schema";
import { CATALOG_LIMITS } from "@/lib/base/limits/catalog";
import { takeTurn } from "@/lib/base/turns";

const listIn = (value: unknown, key: string, most: number): unknown[] =>
  isJsonObject(value) && Array.isArray(value[key]) ? value[key].slice(0, most) : [];

/**
 * Await it before parsing what may be a manifest or a connection. Nearly all of that time goes to compiling tools'
 * schemas, and the parser cannot pause. So they are compiled here, in turns, up to the first fault, which it reports.
 */
export async function checkToolSchemas(input: unknown): Promise<void> {
  for (const connection of [input, ...listIn(input, "connections", CATALOG_LIMITS.itemsPerManifest)]) {
    for (const tool of listIn(connection, "tools", CATALOG_LIMITS.toolsPerConnection)) {
      if (!isJsonObject(tool) || tool.input === undefined) continue;
      await takeTurn();
      if (checkSchema(tool.input) !== undefined) return;
    }
  }
}
