// Each command is loaded only when it runs, so that those which need no database start at once.
import { Command } from "commander";
import manifest from "@/package.json" with { type: "json" };

export const program = new Command("reins")
  .description("A control plane for AI agents.")
  .version(manifest.version)
  .showHelpAfterError("Run `reins --help` for the commands.");

program
  .command("start")
  .description("start the database, the web app, a worker and a local runner")
  .option("--no-worker", "leave runs to separate `reins worker` processes")
  .option("--no-runner", "start no local runner")
  .option("--dir <folder>", "the folder that the local runner works in")
  .action(async (options) => (await import("./commands/start")).start(options));

program
  .command("worker")
  .description("start one more worker, on DATABASE_URL or the running embedded database")
  .action(async () => (await import("./commands/worker")).worker());
