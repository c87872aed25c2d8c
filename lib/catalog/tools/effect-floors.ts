import { type Actor, can } from "@/lib/access/actor";
import { AppError } from "@/lib/base/errors";
import { hashJson } from "@/lib/base/hash";
import type { Transaction } from "@/lib/db/client";
import { type Effect, EFFECTS } from "@/lib/policy/types";
import type { LiveTool } from "../authority-types";
import { isPlainGet, METHOD_OVERRIDE, reachOf, segmentsOf } from "./operation";

const rank = (effect: string): number => EFFECTS.indexOf(effect as Effect);

/** What a tool does, whatever it is named. */
function operationOf({ route, target, runner }: LiveTool): string {
  const http =
    route?.kind === "http" &&
    `${route.method} ${target.replace(/(?<!\/)\/+$/, "")}${route.path.replace(/\{[^{}]*\}/g, "{}")}`;
  return hashJson([runner?.name ?? null, http || [target, route && "name" in route ? route.name : null]]);
}

/** The same request, however its address is written. */
function requestOf({ route, runner }: LiveTool): string[] {
  if (route?.kind !== "http") return [];
  return [
    hashJson([runner?.name ?? null, route.method, new URL(route.baseUrl).host, segmentsOf(route.baseUrl, route.path)]),
  ];
}

const keysOf = (tool: LiveTool): string[] => [hashJson(tool.id), operationOf(tool), ...requestOf(tool)];

interface Redefinition {
  before: LiveTool[];
  after: LiveTool[];
  /** The tools that the connection's kind or runner defines, with the effects that they give them. */
  given: LiveTool[];
}

/**
 * Only an owner may lower an effect, whether by editing a tool, by adding it again after it was removed, or by giving
 * the same operation a second name. Only an owner may call anything but a GET a read, or change what such a read sends.
 */
export async function guardEffects(
  tx: Transaction,
  actor: Actor,
  { before, after, given }: Redefinition,
): Promise<void> {
  if (can(actor, "loosen")) return;
  const state = (tool: LiveTool): string => [tool.effect, reachOf(tool)].join();
  const standing = new Set(before.map(state));
  const changed = after.filter((tool) => !standing.has(state(tool)));
  const defaults = new Map(given.map(({ id, effect }) => [id, effect]));
  for (const tool of changed) {
    const least = defaults.get(tool.id) ?? (isPlainGet(tool) ? "read" : "write");
    if (rank(tool.effect) >= rank(least)) continue;
    throw new AppError(
      "forbidden",
      `${tool.id} may change something. Only an owner can give it the effect ${tool.effect}, or change what it then sends. Give it the effect ${least}.`,
    );
  }
  const rows = await tx.effectFloor.findMany({
    where: { workspaceId: actor.workspaceId, key: { in: changed.flatMap(keysOf) } },
  });
  const floors = new Map(rows.map(({ key, effect }) => [key, effect]));
  for (const tool of changed) {
    const floor = keysOf(tool)
      .map((key) => floors.get(key))
      .find((effect) => effect !== undefined && rank(effect) > rank(tool.effect));
    if (!floor) continue;
    throw new AppError(
      "forbidden",
      `${tool.id}, or the operation that it calls, was given the effect ${floor}. Only an owner can lower it to ${tool.effect}.`,
    );
  }
}

/** Such a header would turn every GET of the connection into a change. */
export function guardMethod(actor: Actor, changedSecrets: string[]): void {
  if (can(actor, "loosen") || !changedSecrets.some((name) => METHOD_OVERRIDE.test(name))) return;
  throw new AppError("forbidden", "Only an owner can set a header that overrides the method of a request.");
}

/** Remembers the effects of a connection's tools. Only those who may loosen can bring a floor down. */
export async function recordEffects(
  tx: Transaction,
  workspaceId: string,
  tools: LiveTool[],
  { lower = false } = {},
): Promise<void> {
  // Where two tools share an operation, the stricter one comes last and stays.
  const weakestFirst = tools.toSorted((a, b) => rank(a.effect) - rank(b.effect));
  const floors = new Map(weakestFirst.flatMap((tool) => keysOf(tool).map((key) => [key, tool.effect] as const)));
  await tx.$executeRaw`
    INSERT INTO "EffectFloor" ("workspaceId", key, effect)
    SELECT ${workspaceId}, * FROM unnest(${[...floors.keys()]}::text[], ${[...floors.values()]}::text[])
    ON CONFLICT ("workspaceId", key) DO UPDATE SET effect = excluded.effect
    WHERE ${lower} OR array_position(${EFFECTS}::text[], excluded.effect) > array_position(${EFFECTS}::text[], "EffectFloor".effect)`;
}
