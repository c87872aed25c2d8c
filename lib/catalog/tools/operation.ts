import { unescape } from "node:querystring";
import { canonicalJson } from "@/lib/base/hash";
import { isJsonObject, type Json } from "@/lib/base/json";
import { omit } from "@/lib/base/pick";
import { COPY_PREFIX } from "@/lib/environments/working-copy/definitions";
import type { LiveTool } from "../authority-types";

/** Names by which web frameworks let a request stand for one of another method. */
export const METHOD_OVERRIDE = /(^|[^a-z0-9])(_method|x-(http-)?method)/i;

/** A GET that cannot be turned into another method. */
export function isPlainGet({ route, input }: LiveTool): boolean {
  if (route?.kind !== "http" || route.method !== "GET") return false;
  const sent = [
    route.path,
    route.fixed,
    route.placements,
    Object.keys(isJsonObject(input.properties) ? input.properties : {}),
  ];
  return !METHOD_OVERRIDE.test(unescape(JSON.stringify(sent)));
}

const WORDING = new Set(["description", "title", "examples"]);

/** A schema without its prose. Under `properties` the keys are arguments' names, whatever they are. */
function withoutWording(schema: Json, namesArguments = false): Json {
  if (Array.isArray(schema)) return schema.map((item) => withoutWording(item));
  if (!isJsonObject(schema)) return schema;
  const kept = Object.entries(schema).filter(([key]) => namesArguments || !WORDING.has(key));
  return Object.fromEntries(
    kept.map(([key, it]) => [key, withoutWording(it, !namesArguments && key === "properties")]),
  );
}

// It is asked for each agent that has the tool.
const reaches = new WeakMap<LiveTool, string>();

/** All that decides what a tool can send, and where. A field counts unless it is named here. */
export function reachOf(tool: LiveTool): string {
  const known = reaches.get(tool);
  if (known !== undefined) return known;
  const rest = omit(tool, ["description", "summary", "tags", "labels", "effect", "retries", "timeoutSeconds"]);
  const reach = omit(rest, ["idempotent", "precheck", "credentialVersion", "definitionHash"]);
  const text = canonicalJson({
    ...reach,
    input: withoutWording(tool.wholeInput ?? tool.input),
    wholeInput: undefined,
    route: { ...tool.route, headers: undefined },
  });
  reaches.set(tool, text);
  return text;
}

/** The arguments that Reins sets for `was`, and that it leaves to the model, or sets otherwise, for `tool`. */
export function unboundIn(was: LiveTool, tool: LiveTool): string[] {
  return Object.entries(was.bound ?? {}).flatMap(([name, source]) => (tool.bound?.[name] === source ? [] : [name]));
}

const ANY = "{}";

/** The path as servers commonly read it: without query, case, escapes, dot segments or a format's suffix. */
export function segmentsOf(baseUrl: string, path: string): string[] {
  const whole = `${new URL(baseUrl).pathname}/${path.replace(/\?.*/s, "").replace(/\{[^{}]*\}/g, ANY)}`;
  const segments: string[] = [];
  for (const part of unescape(whole).toLowerCase().split("/")) {
    const segment = part.replace(/;.*/s, "");
    if (segment === "..") segments.pop();
    else if (segment !== "" && segment !== ".")
      segments.push(segment.includes(ANY) ? ANY : segment.replace(/\.(json|xml|csv)$/, ""));
  }
  return segments;
}

interface Operation {
  /** The method, or for other kinds all that names the operation. */
  name: string;
  host?: string;
  segments: string[];
}

// Each new read is compared with every tool.
const operations = new WeakMap<LiveTool, Operation>();

function operationOf(tool: LiveTool): Operation {
  const { route, id, connection, runner, target } = tool;
  // A working copy shows the same files as its folder.
  const name = (): string =>
    route && "name" in route ? route.name.replace(COPY_PREFIX, "") : id.slice(connection.length);
  const operation =
    operations.get(tool) ??
    (route?.kind === "http"
      ? { name: route.method, host: new URL(route.baseUrl).hostname, segments: segmentsOf(route.baseUrl, route.path) }
      : { name: [runner?.name, target, name()].join(" "), segments: [] });
  operations.set(tool, operation);
  return operation;
}

/** Whether a call to one tool could do what a call to the other does. */
export function mayStandFor(tool: LiveTool, other: LiveTool): boolean {
  const [own, theirs] = [operationOf(tool), operationOf(other)];
  if (own.name !== theirs.name || own.segments.length !== theirs.segments.length) return false;
  // One server has many names, so the very same path counts on any host.
  const fits = (a: string, b: string | undefined): boolean =>
    a === b || (own.host === theirs.host && (a === ANY || b === ANY));
  return own.segments.every((segment, i) => fits(segment, theirs.segments[i]));
}
