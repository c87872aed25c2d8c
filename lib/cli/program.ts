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
  .option("--host-shell", "let the local runner run commands with no sandbox")
  .action(async (options) => (await import("./commands/start")).start(options));

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

program
  .command("runner")
  .description("serve files, commands and private hosts of this machine; the token is in REINS_RUNNER_TOKEN")
  .requiredOption("--url <url>", "the address of Reins")
  .option("--pair <code>", "trade a code from the Runners page for a token, which is kept for later starts")
  .option("--dir <folder>", "the folder that file tools and the shell work in")
  .option("--mcp <file>", "stdio MCP servers to start, in the mcpServers form")
  .option("--commands <file>", "named commands to offer")
  .option("--allow-host <host>", "a host that HTTP and MCP connections may reach (repeatable)", collect)
  .option("--shell-host <host>", "a host that commands may reach when they ask for the network (repeatable)", collect)
  .option("--shell-env <name[=value]>", "a variable that commands get (repeatable)", collect)
  .option("--shell-read <path>", "a path outside the folder that commands may read (repeatable)", collect)
  .option("--host-shell", "run commands with no sandbox, with all the rights of this user")
  .action(async (options) => (await import("./commands/runner")).runner(options));

program
  .command("worker")
  .description("start one more worker, on DATABASE_URL or the running embedded database")
  .action(async () => (await import("./commands/worker")).worker());

program
  .command("reset-password <email>")
  .description("print a link that sets a new password for an account")
  .action(async (email) => (await import("./commands/reset-password")).resetPassword(email));
