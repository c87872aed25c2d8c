import type { FieldIssue } from "@/lib/base/errors";
import type { ConnectionConfig } from "../connections/connection-config";
import type { KnownTool } from "./connection-tools";

/** Looks at every tool of the workspace, because a change to one connection can break a precheck in another. */
export function checkPrechecks(
  known: ReadonlyMap<string, KnownTool>,
  named: readonly ConnectionConfig[],
): FieldIssue[] {
  return [...known.values()].flatMap(({ name, tool: { id, connection, precheck } }) => {
    if (!precheck) return [];
    const fault = faultOf(known.get(precheck.tool));
    if (!fault) return [];
    return [
      { path: pathOf(named, connection, name), message: `The precheck of ${id} names ${precheck.tool}, ${fault}.` },
    ];
  });
}

function faultOf(read: KnownTool | undefined): string | undefined {
  if (!read) return "which does not exist";
  if (read.tool.effect !== "read") return "which is not a read tool";
  return read.tool.precheck && "which has a precheck of its own";
}

function pathOf(named: readonly ConnectionConfig[], connection: string, name: string): string {
  const index = named.findIndex((config) => config.name === connection);
  const config = named[index];
  if (!config) return "connections";
  const tool =
    config.kind === "http" ? `tools[${config.tools.findIndex((each) => each.name === name)}]` : `overrides.${name}`;
  return `connections[${index}].${tool}.precheck.tool`;
}
