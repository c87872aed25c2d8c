import { randomUUID } from "node:crypto";
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { type Command, launch } from "@/testing/command";
import { addMember } from "@/testing/install";
import { PASSWORD } from "@/testing/sign-in";
import { freePort } from "@/lib/base/free-port";
import { openCluster } from "@/lib/cli/postgres/cluster";
import { apiOf } from "./api";

/** One place in a deployment, and the process that fills it now. */
export interface Member {
  command: Command;
  /** Kills its process group with SIGKILL, and starts another. */
  replace: () => Promise<void>;
}

export interface Layout {
  webs: number;
  workers: number;
  /** More settings for one process, which is named like `web 0` or `worker 2`. */
  envOf?: (name: string, place: { databaseUrl: string; dataDir: string }) => Promise<Record<string, string>>;
  /** Lines for postgresql.conf. */
  serverSettings?: string[];
}

export type Deployment = Awaited<ReturnType<typeof deploy>>;

export const OWNER = { workspace: "bench", email: "owner@example.com", role: "owner", password: PASSWORD };

/** The built product as a team would run it: separate web processes and workers, on a durable PostgreSQL of its own. */
export async function deploy({ envOf, serverSettings = [], ...size }: Layout) {
  await using stack = new AsyncDisposableStack();
  const dataDir = mkdtempSync(join(tmpdir(), "reins-bench-"));
  stack.defer(() => rmSync(dataDir, { recursive: true, force: true, maxRetries: 5 }));
  const cluster = await openCluster(dataDir);
  const abrupt = await openCluster(dataDir, { durable: false });
  stack.defer(() => abrupt.stop());
  appendFileSync(join(dataDir, "postgres", "data", "postgresql.conf"), serverSettings.join("\n"));
  const env = { DATABASE_URL: await cluster.start(), REINS_DATA_DIR: dataDir, REINS_OPERATOR_TOKEN: randomUUID() };
  const pool = new pg.Pool({ connectionString: env.DATABASE_URL, max: 2, application_name: "bench" });
  pool.on("error", () => undefined).on("connect", (client) => client.on("error", () => undefined));
  stack.defer(() => pool.end());

  const launched: Command[] = [];
  const alive = new Set<Command>();
  const killAll = () => Promise.all([...alive].map((command) => command.kill()));
  stack.defer(async () => {
    await killAll();
  });
  // They are in process groups of their own, which Ctrl-C does not reach.
  let disposal: Promise<void> | undefined;
  const dispose = () => (disposal ??= resources.disposeAsync());
  const interrupt = () => void dispose().finally(() => process.exit(130));
  let resources = stack;
  process.once("SIGINT", interrupt);
  stack.defer(() => void process.off("SIGINT", interrupt));

  async function add(args: string[], ready: RegExp, more: Record<string, string> = {}): Promise<Member> {
    async function start(): Promise<Command> {
      const command = launch(args, { ...env, ...more });
      launched.push(command);
      alive.add(command);
      void command.ended.then(() => alive.delete(command));
      await command.printed(ready);
      return command;
    }
    const member: Member = {
      command: await start(),
      async replace() {
        await member.command.kill();
        member.command = await start();
      },
    };
    return member;
  }
  const place = { databaseUrl: env.DATABASE_URL, dataDir };
  async function addWeb(i: number) {
    const port = await freePort();
    const more = { PORT: String(port), ...(await envOf?.(`web ${i}`, place)) };
    const member = await add(["start", "--no-worker", "--no-runner"], /Reins is ready/, more);
    return Object.assign(member, { port, url: `http://127.0.0.1:${port}` });
  }
  const several = <T>(count: number, make: (i: number) => Promise<T>) =>
    Promise.all(Array.from({ length: count }, (_, i) => make(i)));

  const web = await addWeb(0);
  const [others, workers] = await Promise.all([
    several(size.webs - 1, (i) => addWeb(i + 1)),
    several(size.workers, async (i) => add(["worker"], /A worker is ready/, await envOf?.(`worker ${i}`, place))),
  ]);
  const webs = [web, ...others];
  const install = { url: web.url, operatorToken: env.REINS_OPERATOR_TOKEN };
  const token = await addMember(install, OWNER);

  resources = stack.move();
  return {
    ...place,
    web,
    webs,
    workers,
    token,
    add,
    /** Gives its owner's token. */
    addWorkspace: (workspace: string) =>
      addMember(install, { workspace, email: `${workspace}@example.com`, role: "owner" }),
    api: apiOf(
      webs.map(({ url }) => url),
      token,
    ),
    isAlive: (member: Member) => alive.has(member.command),
    sql: async <Row extends pg.QueryResultRow>(text: string, values?: unknown[]) =>
      (await pool.query<Row>(text, values)).rows,
    /** `crash` stops it with no checkpoint, so that it recovers from its log. */
    async restartDatabase(how: "clean" | "crash") {
      await (how === "crash" ? abrupt : cluster).stop();
      await cluster.start();
    },
    output: () => launched.map((command) => command.output()).join(""),
    [Symbol.asyncDispose]: dispose,
  };
}
