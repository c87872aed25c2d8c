/** What a real policy costs: a step under a limit and a budget against a plain one, and a call by the size of its turn. */
import { call } from "@/testing/model-server";
import { deploy } from "../support/deployment";
import { aim, meterCpu, quantile, say, times } from "../support/measure";
import { AGENT, setStage, untilSettled } from "../support/stage";

const [RUNS, STEPS, ROUNDS, CHARGES, TURN] = [20, 20, 5, 50_000, 128];

await using deployment = await deploy({ webs: 1, workers: 1 });
let [began, ended, orders] = [0, 0, 0];
let shape = { turns: STEPS, calls: 1 };
let done = { runs: 0, ...Promise.withResolvers<void>() };

await using stage = await setStage(deployment, (_job, { step }) => {
  ended = performance.now();
  began ||= ended;
  const refund = () => call("shop.refund", { order: `${++orders}`, amount: 1 }, `call_${orders}`);
  if (step < shape.turns) return times(shape.calls).map(refund);
  if (--done.runs === 0) done.resolve();
  return "done";
});
const daily = { id: "daily", tools: ["shop.refund"], sum: "args.amount", max: 1e9, windowSeconds: 86_400 };
await deployment.api.json("POST", "/apply", {
  policies: [{ name: "capped", rules: [], limits: [{ ...daily, per: "workspace", then: "deny" }] }],
  agents: [
    { ...AGENT, name: "plain" },
    { ...AGENT, name: "limited", policies: ["main", "capped"], budget: { monthlyUsd: 10_000 } },
  ],
});

/** For one call: the time from the model's first request to its last, and the CPU time of Reins and its database. */
async function play(agent: string, runs: number, turns: number, calls: number) {
  const [before, cpu, count] = [stage.shop.hits().length, meterCpu(deployment), runs * turns * calls];
  [began, shape, done] = [0, { turns, calls }, { runs, ...Promise.withResolvers<void>() }];
  await Promise.all(times(runs).map((i) => deployment.api.json("POST", "/runs", { agent, input: `Job ${i}.` })));
  await Promise.race([done.promise, untilSettled(deployment)]);
  await untilSettled(deployment);
  if (stage.shop.hits().length - before !== count) throw new Error(`${agent} did not make each call once.`);
  const { web, workers, database } = cpu();
  return { ms: (ended - began) / count, reins: (web + workers) / count, database: database / count };
}

type Cost = Awaited<ReturnType<typeof play>>;

/** In turns, so that both meet the same load. The first round warms up. Gives the ratio of the medians of time. */
async function compare(title: string, sides: Record<string, () => Promise<Cost>>): Promise<number> {
  const costs = Object.entries(sides).map(([name, measure]) => ({ name, measure, rounds: [] as Cost[] }));
  for (const _ of times(ROUNDS + 1)) for (const { measure, rounds } of costs) rounds.push(await measure());
  say(title);
  const [base = 0, other = 0] = costs.map(({ name, rounds }) => {
    const median = (part: keyof Cost) =>
      quantile(
        rounds.slice(1).map((round) => round[part]),
        0.5,
      );
    const [ms, reins, database] = [median("ms"), median("reins"), median("database")];
    say(`  ${name}: ${ms.toFixed(2)} ms. CPU: Reins ${reins.toFixed(2)} ms, database ${database.toFixed(2)} ms`);
    return ms;
  });
  say(`  Ratio: ${(other / base).toFixed(2)}`);
  return other / base;
}

async function compareSteps(when: string): Promise<void> {
  const ratio = await compare(`A step among ${RUNS} runs, ${when}`, {
    plain: () => play("plain", RUNS, STEPS, 1),
    "under a limit and a budget": () => play("limited", RUNS, STEPS, 1),
  });
  aim(`${when}, a step under a limit and a budget costs at most 1.5 × a plain step`, ratio <= 1.5);
}

await compareSteps("in a new workspace");
await deployment.sql(
  `INSERT INTO "Charge" ("invocationId", bucket, "workspaceId", amount, at, measure)
   SELECT 'earlier_' || i, bucket, "workspaceId", 1, now() - i * interval '1 second', measure
   FROM (SELECT * FROM "Charge" LIMIT 1) one, generate_series(1, $1) i`,
  [CHARGES],
);
await compareSteps(`after ${CHARGES.toLocaleString("en")} charges`);

const ratio = await compare("A call under a limit and a budget, in one run at a time", {
  "in turns of 1": () => play("limited", 1, STEPS, 1),
  [`in a turn of ${TURN}`]: () => play("limited", 1, 1, TURN),
});
aim(`a call in a turn of ${TURN} costs no more than in a turn of 1`, ratio <= 1);
