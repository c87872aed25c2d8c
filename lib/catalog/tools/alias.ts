import { sha256Hex } from "@/lib/base/hash";

const MAX_ALIAS_CHARS = 64;
const HASH_CHARS = 20;
/** What OpenAI, Anthropic, Google and Bedrock all accept. */
const PORTABLE = /^[a-zA-Z][\w-]*$/;

/**
 * The name that a model sees. It depends on the tool's id alone, so other tools may come and go. No two ids share one:
 * a plain alias splits back into its id at the first `__`, and a hashed alias has no `__`.
 */
export function aliasOf(connection: string, name: string): string {
  const plain = `${connection}__${name}`;
  if (plain.length <= MAX_ALIAS_CHARS && PORTABLE.test(plain) && plain.indexOf("__") === connection.length)
    return plain;
  const readable = plain.replace(/^(?![a-zA-Z])/, "t").replace(/[^a-zA-Z0-9]+/g, "_");
  const stem = readable.slice(0, MAX_ALIAS_CHARS - HASH_CHARS - 1).replace(/_$/, "");
  return `${stem}_${sha256Hex(`${connection}.${name}`).slice(0, HASH_CHARS)}`;
}
