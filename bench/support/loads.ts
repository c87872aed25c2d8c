import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import pLimit from "p-limit";
import { call } from "@/testing/model-server";
import type { apiOf } from "./api";
import { times } from "./measure";
import { AGENT, setStage } from "./stage";

/** A workspace of its own, for one load. */
export interface Tenant {
  url: string;
  api: ReturnType<typeof apiOf>;
  /** Waits until none of its runs is queued or running. */
  settled: () => Promise<void>;
  /** Has the neighbour timed now. The load must last until that is done. */
  measure: () => Promise<void>;
}

const order = (id: number) => call("shop.get_order", { order: String(id) });
const startMany = ({ api }: Tenant, count: number) =>
  pLimit(8).map(times(count), () => api.start(`Job ${randomUUID()}.`));

/** Does `work` again and again while the neighbour is timed. */
async function repeating({ measure }: Tenant, work: (round: number) => Promise<unknown>): Promise<void> {
  let going = true;
  async function repeat() {
    for (let round = 0; ; round++) {
      await work(round);
      if (!going) return;
    }
  }
  const measuring = measure().finally(() => (going = false));
  await Promise.all([repeat().finally(() => measuring), measuring]);
}

async function expectStatus(answer: Promise<{ status: number; text: string }>, ...wanted: number[]): Promise<void> {
  const { status, text } = await answer;
  if (!wanted.includes(status)) throw new Error(`The load was answered with ${status}: ${text.slice(0, 300)}`);
}

async function slowRuns(tenant: Tenant) {
  const { promise: answer, resolve } = Promise.withResolvers<string>();
  await using _stage = await setStage(tenant, () => answer);
  await startMany(tenant, 600);
  await sleep(2000);
  await tenant.measure();
  resolve("done");
  await tenant.settled();
}

async function limitedChanges(tenant: Tenant) {
  let going = true;
  const turn = () => times(30).map(() => call("shop.refund", { order: randomUUID(), amount: 1 }));
  const limits = [{ id: "once", tools: ["shop.refund"], key: "args.order", max: 1, per: "workspace", then: "deny" }];
  await using stage = await setStage(tenant, () => (going ? turn() : "done"), { limits });
  await startMany(tenant, 40);
  await stage.shop.arrived("/refunds", 40);
  await tenant.measure();
  going = false;
  await tenant.settled();
}

function largeManifest(baseUrl: string, round: number) {
  const tools = times(2000).map((i) => ({
    name: `tool_${i}`,
    effect: "write",
    method: "POST",
    path: `/tools/${i}`,
    input: { type: "object", properties: { amount: { type: "number" }, [`field_${round}_${i}`]: { type: "string" } } },
  }));
  const rule = (i: number) => ({ id: "small", tools: [`erp.tool_${i}`], when: `args.amount < ${i}`, then: "allow" });
  return {
    connections: [{ name: "erp", kind: "http", baseUrl, tools }],
    policies: times(200).map((i) => ({ name: `p${round}-${i}`, rules: [rule(i)] })),
    agents: times(200).map((i) => ({ ...AGENT, name: `a${i}`, tools: ["erp.*"], policies: [`p${round}-${i}`] })),
  };
}

async function largeApply(tenant: Tenant) {
  let going = true;
  await using stage = await setStage(tenant, (_job, { step }) => sleep(300, going ? order(step) : "done"));
  await startMany(tenant, 14);
  await stage.shop.arrived("/orders", 14);
  await repeating(tenant, (round) => tenant.api.text("POST", "/apply", largeManifest(stage.shop.url, round)));
  going = false;
  await tenant.settled();
}

async function longSession(tenant: Tenant) {
  await using stage = await setStage(tenant, () => "done");
  stage.shop.on("/orders", { body: "lorem ipsum ".repeat(850) });
  const made = { kind: "gateway", agent: "main", name: "bench" };
  const { token } = await tenant.api.json<{ token: string }>("POST", "/tokens", made);
  const client = new Client({ name: "bench", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${tenant.url}/api/mcp/main`), { requestInit }));
  async function read(i: number) {
    const { isError, content } = await client.callTool({ name: "shop__get_order", arguments: { order: String(i) } });
    if (isError) throw new Error(JSON.stringify(content));
  }
  await pLimit(8).map(times(3000), read);
  await repeating(tenant, read);
  await client.close();
}

async function hangingWebhooks(tenant: Tenant) {
  await using stage = await setStage(tenant, () => "done");
  const { promise: never, resolve } = Promise.withResolvers<undefined>();
  stage.shop.on("/hooks", () => never);
  const channel = { kind: "webhook", url: `${stage.shop.url}/hooks`, events: ["run.completed"] };
  await tenant.api.text("POST", "/apply", { channels: times(20).map((i) => ({ ...channel, name: `hook-${i}` })) });
  await startMany(tenant, 10);
  await stage.shop.arrived("/hooks", 20);
  await tenant.measure();
  resolve(undefined);
  await stage.shop.arrived("/hooks", 200);
}

async function costlyPattern(tenant: Tenant) {
  const send = call("mail.send", { text: "QUJD".repeat(250_000) });
  await using stage = await setStage(tenant, (_job, { step }) => (step === 0 ? send : "done"));
  const input = { type: "object", properties: { text: { type: "string", pattern: "^(\\S+\\s*){1,200}$" } } };
  const tools = [{ name: "send", effect: "read", method: "POST", path: "/mail", input }];
  await tenant.api.text("POST", "/apply", {
    connections: [{ name: "mail", kind: "http", baseUrl: stage.shop.url, tools }],
    agents: [{ ...AGENT, tools: ["mail.*"] }],
  });
  await repeating(tenant, () => startMany(tenant, 1).then(tenant.settled));
}

async function faultyManifest(tenant: Tenant) {
  const tools = times(5000).map(() => ({}));
  const connections = times(200).map((i) => ({ name: `c${i}`, kind: "http", baseUrl: tenant.url, tools }));
  await repeating(tenant, () => expectStatus(tenant.api.attempt("POST", "/apply", { connections }), 413, 422));
}

async function largeReads(tenant: Tenant) {
  await using stage = await setStage(tenant, (_job, { step }) => (step === 0 ? times(80).map(order) : "done"));
  const large = { body: Buffer.from("lorem ipsum ".repeat(750_000)) };
  let measured = false;
  // A whole turn writes hundreds of megabytes, so the reads that are left afterwards get small answers.
  stage.shop.on("/orders", () => (measured ? undefined : large));
  async function measure() {
    await stage.shop.arrived("/orders");
    await tenant.measure().finally(() => (measured = true));
  }
  await repeating({ ...tenant, measure }, () => startMany(tenant, 1).then(tenant.settled));
}

async function largeWebhook(tenant: Tenant) {
  await using _stage = await setStage(tenant, () => "done");
  const secret = randomUUID();
  const trigger = { name: "alerts", kind: "webhook", agent: "main", secret, filter: "size(body.items) == 0" };
  await tenant.api.text("POST", "/apply", { triggers: [trigger] });
  const [made] = await tenant.api.list<{ url: string }>("/triggers");
  const path = `/webhooks/${made?.url.split("/").at(-1)}`;
  const body = { items: times(2_400_000).map(() => 1) };
  const headers = { authorization: `Bearer ${secret}` };
  await repeating(tenant, () => expectStatus(tenant.api.attempt("POST", path, body, headers), 200, 413, 422));
}

export const LOADS: Record<string, [what: string, load: (tenant: Tenant) => Promise<void>]> = {
  "slow-runs": ["600 runs on a slow model", slowRuns],
  changes: ["40 runs that make 30 changes a turn under a limit", limitedChanges],
  apply: ["applies of 2,000 tools, 200 policies and 200 agents, with 14 busy runs", largeApply],
  session: ["a gateway session past 3,000 calls with 10 KB results", longSession],
  "hanging-webhook": ["20 channels that never answer", hangingWebhooks],
  pattern: ["a costly pattern on a megabyte of text", costlyPattern],
  "faulty-manifest": ["manifests of 3 MB that are all faults", faultyManifest],
  "large-reads": ["turns of 80 reads of 9 MB", largeReads],
  "large-webhook": ["webhooks of 4.8 MB", largeWebhook],
};
