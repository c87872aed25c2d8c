import { setTimeout as sleep } from "node:timers/promises";
import type { ApprovalView } from "@/lib/inbox/queries/approvals";
import type { InvocationView } from "@/lib/runs/queries/invocations";
import { deploy } from "../support/deployment";
import { countRuns } from "../support/stage";
import { diceOf } from "./dice";
import { type Driver, driverOf } from "./driver";
import { faultyExports } from "./exports";
import { CHANCE_FAULTS, chanceOf } from "./faults/chance";
import { wrongClocksIn } from "./faults/clocks";
import { prepareDatabaseDisk } from "./faults/full-database";
import { openHosts } from "./faults/hosts";
import { until } from "./faults/scene";
import { type Plan, strike } from "./faults/strike";
import { type Ledger, openLedger } from "./ledger";
import { peopleOf } from "./people";
import * as check from "./requirements";
import { watchTakeovers } from "./takeovers";
import { openWorkload, type Workload } from "./workload";

export interface ChaosOptions extends Plan {
  seed: number;
  /** Jobs to start. Their children, stages and hand-offs come on top, and so do the jobs that faults need. */
  runs: number;
  webs: number;
  workers: number;
  /** Between one start and the next, at the least. */
  paceMs: number;
  /** After this long no job is started, and the run fails, but still checks those that were. */
  startForMs?: number;
  onProgress?: (line: string) => void;
}

const LOOK_MS = 400;
const PROGRESS_MS = 15_000;
const MOST_TOP_UPS = 12;
/** A silent link keeps its place on the server beside the one that replaces it. */
const SERVER_SETTINGS = ["max_connections = 200"];

/** The kinds of job that have yet to show what they are for: an effect, or a vote of their own. */
async function missingKinds(workload: Workload, { votes, messages }: Ledger): Promise<string[]> {
  const shown = { asked: "api", chat: "chat", slack: "slack" };
  const unvoted = Object.entries(shown).filter(([, way]) => !votes.some(({ by }) => by === way));
  const idle = check.idleKinds(workload.kinds, await workload.effects());
  return [...new Set([...idle, ...unvoted.map(([kind]) => kind), ...(messages.length > 0 ? [] : ["steered"])])];
}

/** In a short run, rejections and faults can take every job of a kind. */
async function finish(driver: Driver, workload: Workload, ledger: Ledger): Promise<void> {
  await driver.untilEnded();
  for (let i = 0; i < MOST_TOP_UPS && !driver.isStuck(); i++) {
    for (const kind of await missingKinds(workload, ledger)) driver.provoke(kind);
    await driver.untilEnded();
  }
}

/** Drives runs through the built product while it is broken again and again, and says what was breached. */
export async function runChaos({ seed, runs, webs, workers, paceMs, startForMs, onProgress, ...plan }: ChaosOptions) {
  const dice = diceOf(seed);
  const faults: Record<string, number> = {};
  function count(fault: string): void {
    faults[fault] = (faults[fault] ?? 0) + 1;
  }
  using hosts = openHosts();
  await using deployment = await deploy({ webs, workers, envOf: hosts.envOf, serverSettings: SERVER_SETTINGS });
  const [ledger, over] = [openLedger(dice), new AbortController()];
  const context = { deployment, dice, ledger, over: over.signal };
  const disk = await prepareDatabaseDisk(deployment);
  await using workload = await openWorkload(context, hosts, chanceOf(dice, count));
  const [people, driver, takeovers] = [
    peopleOf(context, workload),
    driverOf(context, workload),
    watchTakeovers(deployment),
  ];

  /** An attempt fails while the database is away, and the next one follows. */
  async function repeat(attempt: () => Promise<void>): Promise<void> {
    for (; !over.signal.aborted; await sleep(LOOK_MS)) await attempt().catch(() => undefined);
  }
  const background = Promise.all([driver.look, takeovers.look, people.clearInbox].map(repeat));
  const progress = setInterval(() => {
    const { started, unfinished, clients } = driver.status();
    const struck = Object.values(faults).reduce((sum, times) => sum + times, 0);
    onProgress?.(`${started} jobs started, ${unfinished} runs and ${clients} clients open, ${struck} faults`);
  }, PROGRESS_MS);
  let tried: string[];
  try {
    const scene = { deployment, workload, hosts, disk, takeovers, dice, provoke: driver.provoke };
    let starting = true;
    const starts = driver.startAll(runs, paceMs, startForMs).finally(() => (starting = false));
    // Faults that strike before any run exists test nothing.
    await until(() => ledger.runs.size >= Math.min(runs / 2, workload.kinds.length));
    [tried] = await Promise.all([strike(scene, plan, { goOn: () => starting, count }), starts]);
    await finish(driver, workload, ledger);
  } finally {
    over.abort();
    clearInterval(progress);
    await background;
  }

  const unfinishedJobs = driver.unfinishedJobs();
  const allCalls = await deployment.api.list<InvocationView>("/invocations");
  const accounts: check.Accounts = {
    effects: await workload.effects(),
    ledger,
    calls: allCalls.filter(({ tool }) => workload.targetOf(tool)),
    approvals: await deployment.api.list<ApprovalView>("/approvals"),
  };
  const members = [...deployment.webs, ...deployment.workers, workload.runner];
  const output = deployment.output();
  const clocks = wrongClocksIn(output);
  Object.assign(faults, clocks);
  const links = [...Object.entries(workload.links), ...hosts.databaseLinks];
  const countOf = async (origin: string) =>
    (await deployment.sql(`SELECT FROM "Run" WHERE origin = $1`, [origin])).length;
  const votesBy = (way: string) => ledger.votes.filter(({ by }) => by === way).length;
  const effectsAt = Map.groupBy(accounts.effects, ({ place }) => `effects at ${place}`);
  return {
    breaches: {
      "no effect without authority": check.effectsWithoutAuthority(accounts),
      "no effect twice": check.effectsTwice(accounts),
      "the record agrees with the tools": check.untrueRecords(accounts),
      "no acknowledged vote, press or message lost": [
        ...check.lostActs(accounts),
        ...(await check.undeliveredMessages(deployment, ledger)),
      ],
      "every run ends": [...unfinishedJobs, ...(await check.unfinishedRuns(deployment, ledger))],
      "each stage and hand-off starts once": await check.miscountedRuns(deployment),
      "every history is valid": workload.model.faults.filter((fault) => !/aborted/.test(fault)),
      "no process ends by itself": [
        ...members.filter((member) => !deployment.isAlive(member)).map(({ command }) => command.output().slice(-2000)),
        ...output
          .split("\n")
          .filter((line) => /is being started again|uncaughtException|unhandledRejection/.test(line)),
      ],
      "every export verifies": await faultyExports(deployment, onProgress),
      "every kind of job happened": await missingKinds(workload, ledger),
      "every fault struck": [...tried, ...CHANCE_FAULTS, ...Object.keys(clocks)].filter((fault) => !faults[fault]),
    },
    accounts,
    takeovers: takeovers.slowest,
    /** By link, the longest that Reins waited on a silent connection. */
    silentMs: Object.fromEntries(links.map(([name, link]) => [name, link.silences().slowestMs])),
    faults,
    totals: {
      "jobs beyond the planned": driver.status().extras,
      "runs completed": await countRuns(deployment, ["completed"]),
      stages: await countOf("stage"),
      "hand-offs": await countOf("handoff"),
      calls: allCalls.length,
      ...Object.fromEntries([...effectsAt].map(([place, all]) => [place, new Set(all.map(({ order }) => order)).size])),
      "votes through the API": votesBy("api"),
      "confirmations in chat": votesBy("chat"),
      "presses in Slack": votesBy("slack"),
      "messages to runs under way": ledger.notes.size,
      "unknown outcomes resolved": ledger.resolved.size,
    },
    output,
  };
}
