import { parse, type ValueNode } from "@humanwhocodes/momoa";
import { messageOf } from "@/lib/base/errors";
import { isJsonObject, type JsonObject } from "@/lib/base/json";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { shorten } from "@/lib/base/text";

const TOO_DEEP = `The arguments are nested more than ${RUN_LIMITS.argumentDepth} levels deep.`;

/** The one value that a text of arguments means, or why it does not mean exactly one. Nothing is repaired. */
export function parseArguments(raw: string): { value: JsonObject } | { fault: string } {
  if (raw.length > RUN_LIMITS.argumentChars) {
    return { fault: `The arguments are longer than ${RUN_LIMITS.argumentChars} characters.` };
  }
  // Providers send no text at all for a call without arguments.
  if (raw.trim() === "") return { value: {} };
  try {
    const value: unknown = JSON.parse(raw);
    if (!isJsonObject(value)) return { fault: "The arguments must be a JSON object." };
    // JSON.parse hides repeated keys, which the syntax tree keeps.
    const fault = faultIn(parse(raw).body, "arguments", 0);
    return fault ? { fault } : { value };
  } catch (error) {
    return { fault: error instanceof RangeError ? TOO_DEEP : `The arguments are not valid JSON: ${messageOf(error)}` };
  }
}

function faultIn(node: ValueNode, path: string, depth: number): string | undefined {
  if (depth > RUN_LIMITS.argumentDepth) return TOO_DEEP;
  if (node.type === "String" && !node.value.isWellFormed()) return `${path} holds half of a surrogate pair.`;
  if (node.type === "Number" && Math.abs(node.value) > Number.MAX_SAFE_INTEGER) {
    return `${path} is too large to be exact as a number. Send it as a string.`;
  }
  if (node.type === "Array") {
    for (const [i, { value }] of node.elements.entries()) {
      const fault = faultIn(value, `${path}[${i}]`, depth + 1);
      if (fault) return fault;
    }
  }
  if (node.type === "Object") {
    const keys = new Set<string>();
    for (const { name, value } of node.members) {
      const key = name.type === "String" ? name.value : name.name;
      if (!key.isWellFormed()) return `A key in ${path} holds half of a surrogate pair.`;
      // Many readers of JSON drop this key, so the tool would not get what was approved.
      if (key === "__proto__") return `${path} must not have the key __proto__.`;
      const inner = `${path}.${shorten(key, 100)}`;
      if (keys.has(key)) return `${inner} is given twice.`;
      keys.add(key);
      const fault = faultIn(value, inner, depth + 1);
      if (fault) return fault;
    }
  }
  return undefined;
}
