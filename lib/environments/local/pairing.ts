import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AppError } from "@/lib/base/errors";
import { hashJson } from "@/lib/base/hash";
import { ServerClient } from "../runner/server-client";

interface Pairing {
  code: string;
  token: string;
}

/**
 * The token that a pairing code gave, now or at an earlier start with the same address and folder. So the command
 * from the Runners page can be run again as it is, although its code works only once.
 */
export async function pairedToken(
  stateDir: string,
  url: string,
  folder: string | null,
  code?: string,
): Promise<string> {
  const file = join(stateDir, `pairing-${hashJson([new URL(url).origin, folder])}.json`);
  const kept = existsSync(file) ? (JSON.parse(readFileSync(file, "utf8")) as Pairing) : undefined;
  if (kept && (code === undefined || code === kept.code)) return kept.token;
  if (code === undefined) {
    throw new AppError(
      "invalid",
      `This runner has no token. Set REINS_RUNNER_TOKEN, or get a code for --pair at ${url}/runners.`,
    );
  }
  mkdirSync(stateDir, { recursive: true, mode: 0o700 });
  const server = new ServerClient(url);
  try {
    const { token } = await server.send("pair", { code });
    writeFileSync(file, JSON.stringify({ code, token } satisfies Pairing), { mode: 0o600 });
    return token;
  } finally {
    await server.close();
  }
}
