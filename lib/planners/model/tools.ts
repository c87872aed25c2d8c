import type { JsonObject } from "@/lib/base/json";
import { PLANNER_LIMITS } from "@/lib/base/limits/planners";
import { shorten, storable } from "@/lib/base/text";
import type { OfferedTool } from "../types";
import { portableSchema } from "./tool-schema";

export interface FunctionTool {
  type: "function";
  name: string;
  description: string;
  inputSchema: JsonObject;
}

interface Converted {
  from: OfferedTool;
  tool: FunctionTool;
  bytes: number;
}

const converted = new WeakMap<JsonObject, Converted>();

function convert(from: OfferedTool): Converted {
  const known = converted.get(from.input);
  if (known?.from.alias === from.alias && known.from.description === from.description) return known;

  const { schema, loosened } = portableSchema(from.input);
  const exact = loosened ? `\n\nThe arguments must match this JSON Schema: ${JSON.stringify(from.input)}` : "";
  // Bedrock refuses an empty description.
  const words = `${from.description.trim() || from.id}${exact}`;
  const description = storable(shorten(words, PLANNER_LIMITS.toolDescriptionChars));
  const tool: FunctionTool = { type: "function", name: from.alias, description, inputSchema: schema };
  const result = { from, tool, bytes: Buffer.byteLength(JSON.stringify(tool)) };
  converted.set(from.input, result);
  return result;
}

/** Tools as a provider is sent them, and their size. */
export function functionTools(offered: readonly OfferedTool[]): { tools: FunctionTool[]; bytes: number } {
  const all = offered.map(convert);
  return { tools: all.map(({ tool }) => tool), bytes: all.reduce((sum, { bytes }) => sum + bytes, 0) };
}
