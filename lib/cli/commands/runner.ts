import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { clock } from "@/lib/base/clock";
import { AppError, isAppError, messageOf } from "@/lib/base/errors";
import { settings } from "@/lib/base/settings";
import { forcedSignal, shutdownSignal, untilShutdown } from "@/lib/base/shutdown";
import { steadyTime } from "@/lib/base/steady-time";
import { type Ceiling, openLocalToolbox } from "@/lib/environments/local/local-toolbox";
import { pairedToken } from "@/lib/environments/local/pairing";
import { type LinkEvent, serveLink } from "@/lib/environments/runner/link";
import type { OfferInput } from "@/lib/environments/runner/offer";
import { exitWhenOverdue } from "../drain";

export interface RunnerOptions extends Ceiling {
  url: string;
  pair?: string;
}

function warningsOf({ sandbox, servers = [] }: OfferInput): string[] {
  return [
    sandbox?.kind === "none" &&
      `There is no working sandbox, so commands are refused. ${sandbox.problem}\nTo run them unconfined instead, add --host-shell.`,
    sandbox?.kind === "host" && "Commands run with no sandbox, and can do all that this user can.",
    ...servers.map(({ name, problem }) => problem && `The MCP server ${name} did not start. ${problem}`),
  ].filter((warning) => typeof warning === "string");
}

async function serve({ url, pair, ...ceiling }: RunnerOptions): Promise<void> {
  const toolbox = await openLocalToolbox(ceiling);
  try {
    const { folder = null } = toolbox.offer();
    for (const warning of warningsOf(toolbox.offer())) console.error(warning);
    mkdirSync(settings().dataDir, { recursive: true });
    const stateDir = join(settings().dataDir, "runners");
    const token = (!pair && process.env.REINS_RUNNER_TOKEN?.trim()) || (await pairedToken(stateDir, url, folder, pair));
    function onEvent(event: LinkEvent): void {
      if (event.kind === "online") console.log(`The runner ${event.name} is online${folder ? ` in ${folder}` : ""}.`);
      else if (event.kind === "offline")
        console.error(`The runner cannot reach ${url}, and keeps trying: ${event.reason}`);
      else console.error(event.reason);
    }
    await serveLink({ url, token, stateDir, toolbox, onEvent, signal: shutdownSignal(), force: forcedSignal() });
  } finally {
    await toolbox.close();
  }
}

export async function runner(options: RunnerOptions): Promise<void> {
  if (!/^https?:$/.test(URL.parse(options.url)?.protocol ?? "")) {
    throw new AppError("invalid", "--url must be the full address of Reins, such as https://reins.example.com.");
  }
  if (!(options.dir ?? options.mcp ?? options.commands ?? options.allowHost)) {
    throw new AppError("invalid", "This runner would offer nothing. Give --dir, --mcp, --commands or --allow-host.");
  }
  // The server gives deadlines as lengths of time, which setting this machine's clock must neither stretch nor cut.
  clock.follow(steadyTime);
  void untilShutdown().then(exitWhenOverdue);
  await serve(options).catch((error: unknown) => {
    throw isAppError(error) ? error : new AppError("unavailable", messageOf(error));
  });
  // A program that a call started may have left a pipe open.
  process.exit();
}
