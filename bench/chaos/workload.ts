import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { call, type ModelRequest, type Turn } from "@/testing/model-server";
import { AGENT, SMALL, type Setting, setStage } from "../support/stage";
import type { Chance } from "./faults/chance";
import type { Hosts } from "./faults/hosts";
import { chatJob } from "./jobs/chat";
import { endpointJob } from "./jobs/endpoint";
import { type Context, type Job, kindOf, startRun, type Target } from "./jobs/job";
import { shellJob } from "./jobs/shell";
import { CUT_ORDER, openShop, shopJobs } from "./jobs/shop";
import { slackJob } from "./jobs/slack";
import { sqlJob } from "./jobs/sql";
import { workflowJob } from "./jobs/workflow";
import { workingCopyJob } from "./jobs/working-copy";
import { openLink } from "./link";

const AGENT_SETTINGS = { modelOptions: { silenceSeconds: 5 } };
/** Only its timeout tells a silent link to a tool from a slow tool. */
const TOOL_TIMEOUT_SECONDS = 10;

/** Never reached. It makes refunds commit in transactions that hold locks. */
const LIMIT = { id: "total", tools: ["shop.refund"], sum: "args.amount", max: 1e12, per: "workspace", then: "deny" };

function settingOf(jobs: Job[]): Setting {
  const all = (part: keyof NonNullable<Job["setting"]>) =>
    jobs.flatMap<unknown>(({ setting }) => setting?.[part] ?? []) as object[];
  const agent = { ...AGENT, ...AGENT_SETTINGS };
  return {
    connections: all("connections"),
    rules: all("rules"),
    limits: [LIMIT],
    agents: [
      { ...agent, name: "helper" },
      { ...agent, tools: [...agent.tools, ...all("tools")], delegates: ["helper"], handoffs: ["helper"] },
      ...all("agents"),
    ],
    workflows: all("workflows"),
    channels: all("channels"),
  };
}

export type Workload = Awaited<ReturnType<typeof openWorkload>>;

/** Every kind of job, with the model, the runner and the tools that they use. */
export async function openWorkload(context: Context, hosts: Hosts, chance: Chance) {
  const { deployment, ledger } = context;
  const { dataDir } = deployment;
  await using stack = new AsyncDisposableStack();
  const folder = join(dataDir, "folder");
  mkdirSync(folder);
  const shopPorts: number[] = [];
  const links = {
    runner: stack.use(await openLink(deployment.webs.map(({ port }) => port))),
    shop: stack.use(await openLink(shopPorts)),
    sql: stack.use(await openLink([Number(new URL(deployment.databaseUrl).port)])),
  };
  const { token } = await deployment.api.json<{ token: string }>("POST", "/runners", { name: "laptop" });
  const runner = await deployment.add(
    ["runner", "--url", links.runner.url, "--dir", folder, "--host-shell"],
    /is online/,
    {
      REINS_RUNNER_TOKEN: token,
      REINS_DATA_DIR: join(dataDir, "runner"),
      ...(await hosts.envOf("runner", { dataDir })),
    },
  );

  const shop = openShop(chance);
  const jobs: Record<string, Job> = {
    ...shopJobs(shop.target),
    workflow: workflowJob(context, shop.target),
    shell: shellJob(folder),
    chat: chatJob(context, shop.target),
    slack: stack.use(await slackJob(context, shop.target, AGENT_SETTINGS)),
    sql: stack.use(await sqlJob(context, links.sql, TOOL_TIMEOUT_SECONDS)),
    copy: workingCopyJob(context, folder),
    endpoint: endpointJob(context),
  };

  function play(order: string, { step, text }: ModelRequest): Turn {
    for (const [note] of text.matchAll(/Note [\w-]+\./g)) ledger.heard.add(note);
    const [script = ""] = order.split("-");
    const cutOff = call(script === "endpoint" ? "pay" : "shop.refund", { order: CUT_ORDER, amount: SMALL });
    return chance.providerFault(`${order} ${step}`, cutOff) ?? jobs[script]?.turns(order)[step] ?? "done";
  }
  const shopLink = {
    urlOf: (port: number) => Promise.resolve((shopPorts.push(port), links.shop.url)),
    timeoutSeconds: TOOL_TIMEOUT_SECONDS,
  };
  const stage = stack.use(await setStage(deployment, play, { ...settingOf(Object.values(jobs)), shopLink }));
  stage.shop.on("/", shop.answer);

  const targets = [...new Set(Object.values(jobs).map(({ target }) => target))];
  const resources = stack.move();
  return {
    model: stage.model,
    runner,
    links,
    kinds: Object.keys(jobs),
    start: (job: string) => jobs[kindOf(job)]?.start?.(job) ?? startRun(context, job),
    /** The tools whose effects are counted, and who counts them. */
    targetOf: (tool: string): Target | undefined => targets.find(({ tools }) => tools.includes(tool)),
    effects: async () => (await Promise.all(targets.map(async (target) => target.effects()))).flat(),
    [Symbol.asyncDispose]: () => resources.disposeAsync(),
  };
}
