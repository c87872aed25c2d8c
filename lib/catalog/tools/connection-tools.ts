import { hashJson } from "@/lib/base/hash";
import { isJsonObject, type Json, type JsonObject } from "@/lib/base/json";
import { flatMapInTurns } from "@/lib/base/turns";
import type { Transaction } from "@/lib/db/client";
import type { Connection, ToolPin } from "@/lib/db/generated/client";
import type { LiveTool } from "../authority-types";
import { BUILTIN_TOOLS } from "../builtin-tools";
import { type ConnectionConfig, connectionConfigOf, kindOf } from "../connections/connection-config";
import type { ToolListing, ToolSpec } from "../connections/kinds/kind";
import { own } from "../fields";
import { aliasOf } from "./alias";

const DEFAULT_RETRIES = 3;
const DEFAULT_TIMEOUT_SECONDS = 30;

/** Only a `live` tool can be called. A `held` one has changed at its server, and a `missing` one is gone from it. */
export type ToolStatus = "live" | "held" | "missing" | "unusable";

/** A tool that a connection has or had, whether or not it can be called now. */
export interface KnownTool {
  name: string;
  tool: LiveTool;
  status: ToolStatus;
  /** Why it is unusable. */
  fault?: string;
  accepted?: ToolListing;
  offered?: ToolListing;
}

export type ConnectionRow = Connection & { pins: ToolPin[] };
export type Runners = ReadonlyMap<string, NonNullable<LiveTool["runner"]>>;

export function toolsOfConnection(row: ConnectionRow, runners: Runners): KnownTool[] {
  return toolMakers(row, runners).map((make) => make());
}

/** The same, without keeping the event loop over a connection with thousands of tools. */
export function toolsInTurns(
  row: ConnectionRow,
  runners: Runners,
  headers?: Record<string, string>,
): Promise<KnownTool[]> {
  return flatMapInTurns(toolMakers(row, runners, headers), (make) => [make()]);
}

function toolMakers(row: ConnectionRow, runners: Runners, headers: Record<string, string> = {}): (() => KnownTool)[] {
  const config = connectionConfigOf(row);
  const kind = kindOf(config);
  const pins = new Map(
    row.pins.map((pin) => [pin.name, { ...pin, accepted: JSON.parse(pin.accepted) as ToolListing }]),
  );
  const runner = config.runner === undefined ? undefined : runners.get(config.runner);
  const lostRunner = config.runner !== undefined && !runner ? `The runner "${config.runner}" was removed.` : undefined;
  const formerHashes = (row.formerHashes ?? {}) as Record<string, string>;
  const place = { target: kind.target(config), credentialVersion: row.credentialVersion, ...(runner && { runner }) };

  return kind
    .tools(config, { listings: [...pins.values()].map((pin) => pin.accepted), headers })
    .map((spec) => (): KnownTool => {
      const pin = pins.get(spec.name);
      const fault = lostRunner ?? pin?.accepted.fault;
      const tool = complete(config, withOverrides(config, spec));
      const definitionHash = own(formerHashes, tool.definitionHash) ?? tool.definitionHash;
      return {
        name: spec.name,
        tool: { ...tool, ...place, definitionHash },
        status: pin?.missing ? "missing" : pin?.offered ? "held" : fault ? "unusable" : "live",
        ...(fault && { fault }),
        ...(pin && { accepted: pin.accepted }),
        ...(pin?.offered && { offered: JSON.parse(pin.offered) as ToolListing }),
      };
    });
}

function withOverrides(config: ConnectionConfig, spec: ToolSpec): ToolSpec {
  if (!("overrides" in config)) return spec;
  const { parameters, ...override } = own(config.overrides, spec.name) ?? {};
  const effect = own(config.effects, spec.name) ?? spec.effect;
  return { ...spec, ...override, effect, input: parameters ? withHelp(spec.input, parameters) : spec.input };
}

function withHelp(input: JsonObject, help: Record<string, string>): JsonObject {
  if (!isJsonObject(input.properties)) return input;
  const properties = Object.entries(input.properties).map(([name, schema]) => {
    const description = own(help, name);
    return [name, description !== undefined && isJsonObject(schema) ? { ...schema, description } : schema] as const;
  });
  return { ...input, properties: Object.fromEntries(properties) };
}

/** Whatever offers a tool to a model shows its `input`, so that is the one without the bound arguments. */
function splitInput(declared: JsonObject, bound: readonly string[]): Pick<LiveTool, "input" | "wholeInput"> {
  const properties = isJsonObject(declared.properties) ? declared.properties : undefined;
  const isFree = (name: Json): boolean => !bound.some((other) => other === name);
  const input = { ...declared };
  if (Array.isArray(declared.required)) input.required = declared.required.filter(isFree);
  if (!properties) return { input, wholeInput: declared };
  input.properties = Object.fromEntries(Object.entries(properties).filter(([name]) => isFree(name)));
  const undeclared = Object.fromEntries(bound.map((name) => [name, {}]));
  return { input, wholeInput: { ...declared, properties: { ...undeclared, ...properties } } };
}

function complete(config: ConnectionConfig, spec: ToolSpec): Omit<LiveTool, "target" | "credentialVersion"> {
  const { name, tags = [], summary, route, ...given } = spec;
  const definition = {
    ...given,
    labels: [...new Set(given.labels)].toSorted(),
    idempotent: given.idempotent ?? false,
    retries: given.retries ?? DEFAULT_RETRIES,
    timeoutSeconds: given.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS,
  };
  return {
    ...definition,
    ...(given.bound && splitInput(given.input, Object.keys(given.bound))),
    id: `${config.name}.${name}`,
    connection: config.name,
    alias: aliasOf(config.name, name),
    tags: [...new Set([...config.tags, ...tags])],
    ...(summary && { summary }),
    route,
    // Rules read tags afresh at dispatch and a summary only words a card, so neither need withdraw a waiting call.
    definitionHash: hashJson({ ...definition, route: { ...route, headers: undefined } }),
  };
}

export async function loadRunners(tx: Transaction, workspaceId: string): Promise<Runners> {
  const select = { id: true, name: true, folder: true };
  const runners = await tx.runner.findMany({ where: { workspaceId, revokedAt: null }, select });
  return new Map(runners.map((runner) => [runner.name, runner]));
}

export async function loadConnections(tx: Transaction, workspaceId: string, name?: string): Promise<ConnectionRow[]> {
  return tx.connection.findMany({
    where: { workspaceId, ...(name !== undefined && { name }) },
    include: { pins: { orderBy: { name: "asc" } } },
    orderBy: { name: "asc" },
  });
}

/** By id. Their routes carry no headers. */
export async function loadKnownTools(tx: Transaction, workspaceId: string): Promise<Map<string, KnownTool>> {
  const runners = await loadRunners(tx, workspaceId);
  const known = new Map<string, KnownTool>();
  for (const row of await loadConnections(tx, workspaceId))
    for (const entry of await toolsInTurns(row, runners)) known.set(entry.tool.id, entry);
  return known;
}

export function withBuiltins(known: ReadonlyMap<string, KnownTool>): Map<string, LiveTool> {
  const tools = [...[...known.values()].map(({ tool }) => tool), ...BUILTIN_TOOLS];
  return new Map(tools.map((tool) => [tool.id, tool]));
}
