import { lookup } from "node:dns/promises";
import type { LookupAddress } from "node:dns";
import { networkInterfaces } from "node:os";
import { settings } from "../settings";
import { type HostRules, refusalOf } from "./host-rules";

const POSTGRES_PORT = 5432;

/** The rules forbid this destination. No connection was made, and trying again will not help. */
export class HostRefusedError extends Error {
  override readonly name = "HostRefusedError";
}

export function isHostRefused(error: unknown): error is HostRefusedError {
  return error instanceof Error && error.name === "HostRefusedError";
}

/** The rules of the web and worker processes. */
export function serverRules(): HostRules {
  const { privateHosts, port, databaseUrl } = settings();
  const database = databaseUrl ? URL.parse(databaseUrl) : null;
  return {
    privateHosts,
    setting: "REINS_PRIVATE_HOSTS",
    own: {
      webPort: port,
      machineAddresses: Object.values(networkInterfaces()).flatMap((list = []) => list.map(({ address }) => address)),
      database: database ? { hostname: database.hostname, port: Number(database.port || POSTGRES_PORT) } : undefined,
    },
  };
}

/** The addresses of a host that the rules permit. Connect to these, since the name may resolve differently next time. */
export async function permittedAddresses(
  hostname: string,
  port: number,
  rules: HostRules,
): Promise<[LookupAddress, ...LookupAddress[]]> {
  const found = await lookup(hostname, { all: true });
  const refusals = found.map(({ address }) => refusalOf({ hostname, address, port }, rules));
  const [first, ...others] = found.filter((_, i) => refusals[i] === undefined);
  if (!first) throw new HostRefusedError(refusals[0]);
  return [first, ...others];
}
