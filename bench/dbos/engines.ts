import { fork } from "node:child_process";
import { once } from "node:events";
import { addMember, startInstall } from "@/testing/install";
import { apiOf } from "../support/api";
import { OWNER } from "../support/deployment";
import { INSTRUCTIONS, now, type World } from "./world";

/** What runs the agent. Times are in milliseconds. */
export interface Engine extends AsyncDisposable {
  databaseUrl: string;
  /** Runs these jobs at once, and gives the time until the last has ended. */
  run: (jobs: string[]) => Promise<number>;
  /** Starts a job whose call needs approval, and returns once it waits. */
  ask: (job: string) => Promise<void>;
  /** Approves the call that waits, lets the job end, and gives the time just before the vote. */
  approve: (job: string) => Promise<number>;
}

export async function startDbos(databaseUrl: string, world: World): Promise<Engine> {
  const env = { DATABASE_URL: databaseUrl, WORLD_URL: world.url, INSTRUCTIONS };
  const child = fork(new URL("agent.mjs", import.meta.url), { env, execArgv: [] });
  const ended = new AbortController();
  child.on("exit", () => ended.abort(new Error("DBOS has stopped.")));
  const reply = async <Result>() => ((await once(child, "message", { signal: ended.signal })) as [[Result]])[0][0];
  function order<Result>(name: string, argument: unknown) {
    child.send([name, argument]);
    return reply<Result>();
  }
  await reply();
  return {
    databaseUrl,
    run: (jobs) => order("run", jobs),
    ask: (job) => order("ask", job),
    approve: (job) => order("approve", job),
    async [Symbol.asyncDispose]() {
      if (child.kill()) await once(child, "exit");
    },
  };
}

function manifestFor({ url }: World) {
  const properties = { job: { type: "string" }, step: { type: "number" } };
  const input = { type: "object", properties, required: ["job", "step"] };
  const book = {
    name: "book",
    description: "Books an entry.",
    effect: "write",
    method: "POST",
    path: "/entries",
    input,
  };
  const prices = { scripted: { inputPerMTok: 1, outputPerMTok: 4 } };
  const verdicts = ["allow", "ask"];
  return {
    providers: [{ name: "world", kind: "openai-compatible", baseUrl: `${url}/v1`, prices }],
    connections: [{ name: "ledger", kind: "http", baseUrl: url, tools: [book] }],
    policies: verdicts.map((then) => ({
      name: then,
      rules: [{ id: then, tools: ["ledger.book"], when: "args.step > 0", then }],
    })),
    agents: verdicts.map((name) => ({
      name,
      model: "world/scripted",
      instructions: INSTRUCTIONS,
      tools: ["ledger.book"],
      policies: [name],
      limits: { steps: 1000, usd: 100, contextTokens: 500_000 },
    })),
  };
}

/** `reins start` as it ships, driven over REST. */
export async function startReins(databaseUrl: string, world: World): Promise<Engine> {
  await using stack = new AsyncDisposableStack();
  const install = stack.use(await startInstall({ env: { DATABASE_URL: databaseUrl } }));
  const api = apiOf([install.url], await addMember(install, OWNER));
  await api.json("POST", "/apply", manifestFor(world));

  async function reach(wanted: string, runId: string) {
    for (;;) {
      const run = await api.json<{ status: string; stopReason?: string }>("GET", `/runs/${runId}?waitSeconds=20`);
      if (run.status === wanted) return runId;
      if (run.stopReason) throw new Error(`A run is ${run.status}, where it should be ${wanted}.`);
    }
  }
  const begin = async (agent: string, input: string) =>
    (await api.json<{ id: string }>("POST", "/runs", { agent, input })).id;

  type Approval = { id: string; runId: string; inputHash: string };
  let waiting: Approval;
  const resources = stack.move();
  return {
    databaseUrl,
    async run(jobs) {
      const startedAt = now();
      await Promise.all(jobs.map(async (job) => reach("completed", await begin("allow", job))));
      return now() - startedAt;
    },
    async ask(job) {
      const runId = await reach("waiting", await begin("ask", job));
      [waiting] = (await api.list<Approval>(`/approvals?runId=${runId}`)) as [Approval];
    },
    async approve() {
      const { id, runId, inputHash } = waiting;
      const votedAt = now();
      await api.json("POST", `/approvals/${id}/decision`, { decision: "approve", inputHash });
      await reach("completed", runId);
      return votedAt;
    },
    [Symbol.asyncDispose]: () => resources.disposeAsync(),
  };
}
