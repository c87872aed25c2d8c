import { setTimeout as sleep } from "node:timers/promises";
import { type ModelRequest, startModelServer, type Turn } from "@/testing/model-server";
import { startToolServer } from "@/testing/tool-server";
import type { Deployment } from "./deployment";

const tool = (name: string, effect: string, method: string, path: string, more = {}) => ({
  name,
  description: `The ${name} tool.`,
  effect,
  method,
  path,
  input: { type: "object", properties: { order: { type: "string" }, amount: { type: "number" } } },
  ...more,
});

const TOOLS = [
  tool("get_order", "read", "GET", "/orders"),
  tool("refund", "write", "POST", "/refunds"),
  tool("reserve", "write", "POST", "/reservations", { idempotent: true }),
  tool("purge", "destructive", "POST", "/purges"),
];

/** A refund above this needs a vote. */
export const SMALL = 100;

const MOST_TURNS = 5000;

const RULES = [
  { id: "small", tools: ["shop.refund"], when: `args.amount <= ${SMALL}`, then: "allow" },
  { id: "reserve", tools: ["shop.reserve"], then: "allow" },
  { id: "never", tools: ["shop.purge"], then: "deny" },
];

export const AGENT = { name: "main", model: "mock/small", tools: ["shop.*"], policies: ["main"] };

export interface Setting {
  agents?: object[];
  workflows?: object[];
  connections?: object[];
  rules?: object[];
  limits?: object[];
  channels?: object[];
  /** Where Reins reaches the shop that listens on this port, and how long it waits for an answer. */
  shopLink?: { urlOf: (port: number) => Promise<string>; timeoutSeconds: number };
}

/** A shop, and a model that answers every run whose own input has `Job NAME.` with `play`. */
export async function setStage(
  { api }: Pick<Deployment, "api">,
  play: (job: string, request: ModelRequest) => Turn | Promise<Turn>,
  { agents = [AGENT], workflows, connections = [], rules = [], limits, channels, shopLink }: Setting = {},
) {
  const [model, shop] = await Promise.all([startModelServer(), startToolServer()]);
  const turn: Turn = (request) => {
    // The server would otherwise keep every prompt.
    model.requests.length = 0;
    return play([...request.text.matchAll(/Job ([\w-]+)\./g)].at(-1)?.[1] ?? "", request);
  };
  model.scriptFor("Job ", ...Array.from({ length: MOST_TURNS }, () => turn));
  const baseUrl = (await shopLink?.urlOf(shop.port)) ?? shop.url;
  const tools = TOOLS.map((entry) => ({ ...entry, timeoutSeconds: shopLink?.timeoutSeconds }));
  await api.json("POST", "/apply", {
    providers: [model.provider],
    connections: [{ name: "shop", kind: "http", baseUrl, tools }, ...connections],
    policies: [{ name: "main", rules: [...RULES, ...rules], limits }],
    agents,
    workflows,
    channels,
  });
  return {
    model,
    shop,
    [Symbol.asyncDispose]: async () => {
      await Promise.all([model.close(), shop.close()]);
    },
  };
}

export async function countRuns({ sql }: Deployment, statuses: string[]) {
  const [row] = await sql<{ count: number }>(
    `SELECT count(*)::int FROM "Run" WHERE "workspaceId" = (SELECT id FROM "Workspace") AND status = ANY ($1)`,
    [statuses],
  );
  return row?.count ?? 0;
}

/** Waits until no run is queued or running. A failed run spoils the measurement. */
export async function untilSettled(deployment: Deployment) {
  while ((await countRuns(deployment, ["queued", "running"])) > 0) await sleep(200);
  const [failed] = await deployment.sql<{ reason: string }>(`SELECT reason FROM "Run" WHERE status = 'failed' LIMIT 1`);
  if (failed) throw new Error(`A run failed: ${failed.reason}`);
}
