/** A gateway call after 10 and 10,000 calls, and a run after 10 and 2,005 runs. Two web processes take turns, under a heap of 512 MB. */
import { deploy } from "../support/deployment";
import { aim, meterCpu, say, times, usageOf } from "../support/measure";
import { AGENT, setStage } from "../support/stage";

const CALLS = Number(process.env.CALLS ?? 10_000);
const RUNS = Number(process.env.RUNS ?? 2005);
const RESULT = "lorem ipsum ".repeat(850);
const AT_ONCE = 20;
const MOST = 2;

process.env.NODE_OPTIONS = "--max-old-space-size=512";
await using deployment = await deploy({ webs: 2, workers: 1 });
const { api, webs } = deployment;
await using stage = await setStage(deployment, () => "done", {
  agents: [AGENT, { name: "book", playbook: [{ say: "Done." }] }],
});
stage.shop.on("/orders", { body: RESULT });

/** The CPU time of one act, in all processes and the database, and the median time that it takes. */
async function costOf(act: () => Promise<unknown>, count: number) {
  const cpu = meterCpu(deployment);
  const ms: number[] = [];
  for (let i = 0; i < count; i++) {
    const started = performance.now();
    await act();
    ms.push(performance.now() - started);
  }
  const { web, workers, database } = cpu();
  return { cpuMs: (web + workers + database) / count, ms: ms.toSorted((a, b) => a - b)[count >> 1] ?? 0 };
}

/** A long session is measured beside new ones, so that both meet processes that are as warm and tables that are as large. */
async function compare(
  what: string,
  size: number,
  long: () => Promise<unknown>,
  open: () => Promise<() => Promise<unknown>>,
) {
  const shorts = [];
  for (let i = 0; i < 10; i++) {
    const act = await open();
    for (let made = 0; made < 10; made++) await act();
    shorts.push(act);
  }
  const turns = times(5)
    .flatMap(() => shorts as (() => Promise<unknown>)[])
    .values();
  const short = await costOf(async () => turns.next().value?.(), 50);
  const late = await costOf(long, 50);
  for (const [after, { cpuMs, ms }] of [
    [10, short],
    [size, late],
  ] as const)
    say(`A ${what} after ${after}: ${ms.toFixed(1)} ms, and ${cpuMs.toFixed(1)} ms of CPU`);
  aim(`a ${what} takes at most ${MOST} × the CPU in a long session`, late.cpuMs <= MOST * short.cpuMs);
}

async function gatewaySession() {
  const { token } = await api.json<{ token: string }>("POST", "/tokens", { kind: "gateway", agent: "main" });
  let id = 0;
  return async (): Promise<void> => {
    const params = { name: "shop__get_order", arguments: { order: String(++id) } };
    const response = await fetch(`${webs[id % webs.length]?.url}/api/mcp/main`, {
      method: "POST",
      headers: {
        authorization: `Bearer ${token}`,
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
      },
      body: JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params }),
    });
    const text = await response.text();
    if (!text.includes("lorem")) throw new Error(`A call failed: ${text.slice(0, 300)}`);
  };
}

function runSession() {
  let sessionId: string | undefined;
  async function start() {
    const run = await api.json<{ id: string; sessionId: string }>("POST", "/runs", {
      agent: "book",
      input: "Go.",
      sessionId,
    });
    sessionId = run.sessionId;
    return run;
  }
  async function complete() {
    const { status } = await api.json<{ status: string }>("GET", `/runs/${(await start()).id}?waitSeconds=100`);
    if (status !== "completed") throw new Error(`A run is ${status}.`);
  }
  return { start, complete };
}

const [call, runs] = [await gatewaySession(), runSession()];
await Promise.all([
  (async () => {
    for (let made = 0; made < CALLS; made += AT_ONCE) await Promise.all(times(AT_ONCE).map(call));
  })(),
  (async () => {
    for (let made = 1; made <= RUNS; made++)
      await (made % AT_ONCE === 0 || made === RUNS ? runs.complete() : runs.start());
  })(),
]);
await compare("call", CALLS, call, gatewaySession);
await compare("run", RUNS, runs.complete, async () => runSession().complete);
const megabytes = Math.max(...[...webs, ...deployment.workers].map((member) => usageOf(member).megabytes));
say(`The largest command, with its child processes, holds ${Math.round(megabytes)} MB`);
aim("no process ran out of memory", !deployment.output().includes("heap out of memory"));
