import { homedir } from "node:os";
import { join, resolve } from "node:path";

export interface Settings {
  port: number;
  host: string;
  /** The public URL, without a trailing slash. */
  url: string;
  /** Whether only this machine can reach the install. */
  loopbackOnly: boolean;
  dataDir: string;
  databaseUrl: string | undefined;
  operatorToken: string | undefined;
  privateHosts: string[];
  /** Addresses and ranges whose `X-Forwarded-For` is believed. */
  trustedProxies: string[];
  /** False under `--no-worker`, where runs advance only in separate workers. */
  advanceInWeb: boolean;
}

export const LOG_LEVELS = ["debug", "info", "warn", "error", "silent"];

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[?::1\]?)$/i;

function defaultDataDir(): string {
  // Embedded PostgreSQL drops root, and could not reach a folder under root's home.
  return process.getuid?.() === 0 ? "/var/lib/reins" : join(homedir(), ".reins");
}

/** The entries of a comma-separated setting. */
export function listIn(value = ""): string[] {
  return value
    .split(",")
    .map((entry) => entry.trim())
    .filter(Boolean);
}

/** The settings in the environment now. Commands have checked them first: see `lib/cli/check-settings.ts`. */
export function settings(env: Record<string, string | undefined> = process.env): Settings {
  const port = Number(env.PORT || 3000);
  const host = env.REINS_HOST || "127.0.0.1";
  const url = (env.REINS_URL || `http://localhost:${port}`).replace(/\/+$/, "");
  const loopbackOnly = LOOPBACK.test(host) && LOOPBACK.test(new URL(url).hostname);
  const privateHosts = env.REINS_PRIVATE_HOSTS ?? (loopbackOnly ? "localhost,127.0.0.0/8,::1" : "");
  return {
    port,
    host,
    url,
    loopbackOnly,
    dataDir: resolve(/* turbopackIgnore: true */ env.REINS_DATA_DIR || defaultDataDir()),
    databaseUrl: env.DATABASE_URL || undefined,
    operatorToken: env.REINS_OPERATOR_TOKEN || undefined,
    privateHosts: listIn(privateHosts),
    trustedProxies: listIn(env.REINS_TRUSTED_PROXIES),
    advanceInWeb: env.REINS_NO_WORKER !== "1",
  };
}
