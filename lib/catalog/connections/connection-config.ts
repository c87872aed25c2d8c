import { z } from "zod";
import { canonicalJson } from "@/lib/base/hash";
import type { ConnectionKind } from "./kinds/kind";
import { clientConnectionSchema, clientKind } from "./kinds/client";
import { commandsConnectionSchema, commandsKind } from "./kinds/commands";
import { folderConnectionSchema, folderKind } from "./kinds/folder";
import { httpConnectionSchema, httpKind } from "./kinds/http";
import { mcpConnectionSchema, mcpKind } from "./kinds/mcp";
import { postgresConnectionSchema, postgresKind } from "./kinds/postgres";

export const connectionSchema = z.discriminatedUnion("kind", [
  httpConnectionSchema,
  mcpConnectionSchema,
  postgresConnectionSchema,
  folderConnectionSchema,
  commandsConnectionSchema,
  clientConnectionSchema,
]);

/** Once stored, it has no `headers`. A connection that names a `runner` is reached through it. */
export type ConnectionConfig = z.output<typeof connectionSchema> & {
  runner?: string;
  headers?: Record<string, string | null>;
};

const KINDS: { [Kind in ConnectionConfig["kind"]]: ConnectionKind<Extract<ConnectionConfig, { kind: Kind }>> } = {
  http: httpKind,
  mcp: mcpKind,
  postgres: postgresKind,
  folder: folderKind,
  commands: commandsKind,
  client: clientKind,
};

export function kindOf(config: ConnectionConfig): ConnectionKind<ConnectionConfig> {
  return KINDS[config.kind];
}

export function connectionConfigOf(row: { config: string }): ConnectionConfig {
  return JSON.parse(row.config) as ConnectionConfig;
}

/** Where a connection's secrets go. The same address means another machine on another runner. */
export function originOf(config: ConnectionConfig): string {
  const target = kindOf(config).target(config);
  return `${config.runner ?? ""} ${/^https?:/i.test(target) ? new URL(target).origin : target}`;
}

/** The part of a configuration that says which server it is. */
export function serverOf(config: ConnectionConfig): string {
  return canonicalJson({ ...config, tags: null, headers: null, tools: null, effects: null, overrides: null });
}
